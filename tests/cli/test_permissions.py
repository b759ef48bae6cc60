"""Outputs are no more public than the inputs, and read-only files are left alone."""

import errno
import os
import stat
from pathlib import Path

import pytest
from helpers import EXAMPLE, comments, run

from pydfs.cli import main

BAD_CORPUS = '{"text": "We won."}\n{"secret"\n'


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True)
def usual_umask():
    earlier = os.umask(0o022)
    yield
    os.umask(earlier)


@pytest.mark.parametrize("given", [0o600, 0o640, 0o644])
def test_new_files_are_as_private_as_the_input(tmp_path, given):
    (tmp_path / "in.jsonl").write_text(BAD_CORPUS)
    (tmp_path / "in.jsonl").chmod(given)
    (tmp_path / "out.skipped").write_text("from an earlier run")
    run("parse", tmp_path / "in.jsonl", "-o", tmp_path / "out", "--on-error", "skip")
    assert mode(tmp_path / "out") == mode(tmp_path / "out.skipped") == given


def test_the_skipped_file_is_as_private_as_its_output(tmp_path):
    (tmp_path / "out").touch(0o600)
    run("parse", "-o", tmp_path / "out", "--on-error", "skip", stdin=BAD_CORPUS.encode())
    assert mode(tmp_path / "out") == mode(tmp_path / "out.skipped") == 0o600


@pytest.mark.parametrize("command", ["parse", "explain", "train"])
def test_a_read_only_output_is_not_replaced(tmp_path, command):
    (tmp_path / "out").write_text("kept")
    (tmp_path / "out").chmod(0o444)
    assert b"read-only" in run(command, EXAMPLE, "-o", tmp_path / "out", status=1).stderr
    assert (tmp_path / "out").read_text() == "kept"


def test_an_unreadable_subfolder_spares_the_others_when_skipping(tmp_path, monkeypatch, capsys):
    (tmp_path / "in/locked").mkdir(parents=True)
    (tmp_path / "in/z.txt").write_text("We won.")
    list_folder = Path.iterdir

    def refuse_locked(folder):  # Permissions would not stop a test that runs as root.
        if folder.name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return list_folder(folder)

    monkeypatch.setattr(Path, "iterdir", refuse_locked)
    command = ["parse", str(tmp_path / "in"), "-o", str(tmp_path / "out")]
    assert main(command) == 1 and not (tmp_path / "out").exists()
    capsys.readouterr()
    assert main([*command, "--on-error", "skip"]) == 1
    assert "locked: " in capsys.readouterr().err
    assert comments((tmp_path / "out").read_text(), "text") == ["We won."]
