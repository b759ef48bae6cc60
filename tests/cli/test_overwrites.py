"""No command writes over what it reads."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest
from helpers import DATA, EXAMPLE, EXAMPLE_TEXT, run

from pydfs._models.registry import shipped_path
from pydfs.cli import _overwrites, _parse_arguments


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def shell(tmp_path):
    for name in ("k", "gold", "teacher"):
        (tmp_path / name).mkdir()
    for name in ("t.txt", "k/a.txt", "x.skipped", "teacher/model.json"):
        shutil.copy(EXAMPLE_TEXT, tmp_path / name)
    for name in ("t.conllu", "d.conllu", "k/a.conllu", "gold/a.conllu", "gold/b.conllu"):
        shutil.copy(EXAMPLE, tmp_path / name)
    shutil.copy(DATA / "format-1.pydfs", tmp_path / "m.pydfs")
    (tmp_path / "soft").symlink_to("t.txt")
    (tmp_path / "plot.png").symlink_to("t.conllu")
    (tmp_path / "here").symlink_to(".")
    os.link(tmp_path / "t.txt", tmp_path / "hard")
    return lambda line: subprocess.run(
        f"{shlex.quote(sys.executable)} -m pydfs {line}",
        shell=True,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize(
    "line",
    [
        "parse k -o 'k/{}.conllu'",
        "parse k -o 'k/{}.conllu' --resume",
        "parse k -o k/a.conllu",
        "parse k -o k/a.conllu --resume",
        "parse k --stats k/a.txt",
        "parse k -o 'k/{}.conllu' --resume --stats k/a.conllu",
        "parse gold -o 'gold/{}.conllu'",
        "parse t.txt -o soft",
        "parse t.txt -o hard",
        "parse t.txt --stats here/t.txt",
        "parse t.txt -o x --stats here/x",
        "parse t.txt -o y --on-error skip --stats y.skipped",
        "parse x.skipped -o x --on-error skip",
        "parse -m m.pydfs t.txt -o m.pydfs",
        "parse t.txt >> t.txt",
        "parse t.conllu >> t.conllu",
        "parse -o t.txt < t.txt",
        "parse t.conllu d.conllu -o t.conllu",
        "parse t.conllu -o t.conllu --to jsonl",
        "parse t.conllu -o t.conllu --from text",
        "parse t.conllu -o t.conllu --stats t.conllu",
        "train t.conllu -o t.conllu",
        "train t.conllu --dev d.conllu -o d.conllu",
        "train t.conllu --raw-text t.txt -o t.txt",
        "train t.conllu --templates t.txt -o t.txt",
        "explain t.conllu -o t.conllu",
        "curve t.conllu -o plot.png",
        "eval t.conllu d.conllu >> d.conllu",
        "info m.pydfs >> m.pydfs",
        "neural parse -m teacher t.conllu -o teacher/model.json",
        "neural train t.conllu --encoder teacher -o teacher",
        "compile t.conllu --raw-text t.txt --teacher teacher -o teacher/model.json",
        "compile t.conllu --raw-text t.txt -o teacher/model.json",
        "parse t.txt --refine all --stats teacher/model.json",
    ],
)
def test_an_overwrite_is_refused_before_any_work(tmp_path, shell, monkeypatch, line):
    monkeypatch.setenv("PYDFS_TEACHER", "teacher")
    before = contents(tmp_path)
    result = shell(line)
    (message,) = result.stderr.splitlines()
    assert result.returncode == 1 and ("would destroy" in message or "two outputs" in message)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("model", [[], ["-m", "en"]])
def test_shipped_models_are_kept_too(model):
    cli, options = _parse_arguments(["explain", *model, "-o", str(shipped_path("en"))])
    with pytest.raises(ValueError, match="would destroy"):
        _overwrites.refuse_overwrites(cli, options, {})


@pytest.mark.parametrize(
    "line",
    [
        "parse t.conllu -o t.conllu",
        "parse -o t.conllu < t.conllu",
        "parse t.conllu -o '{}.conllu' --on-error skip",
        "parse d.conllu -o t.conllu --stats /dev/null",
    ],
)
def test_conllu_can_be_parsed_in_place(tmp_path, shell, line):
    assert shell(line).returncode == 0
    assert (tmp_path / "t.conllu").read_bytes() == run("parse", EXAMPLE).stdout


def test_resuming_replaces_its_own_outputs_beside_the_inputs_but_no_corrections(tmp_path, shell):
    (tmp_path / "k/a.conllu").unlink()
    assert shell("parse k -o 'k/{}.conllu'").returncode == 0
    (tmp_path / "k/a.txt").write_text("Cats purr.")
    assert shell("parse k -o 'k/{}.conllu' --resume").returncode == 0
    parsed = (tmp_path / "k/a.conllu").read_text()
    assert "# text = Cats purr.\n" in parsed
    (tmp_path / "k/a.conllu").write_text(parsed.replace("nsubj", "obj"))
    assert "would destroy" in shell("parse k -o 'k/{}.conllu' --resume").stderr
    assert "\tobj\t" in (tmp_path / "k/a.conllu").read_text()


def test_standard_output_can_go_into_the_folder(tmp_path, shell):
    assert shell("parse gold > gold/z.conllu").returncode == 0
    assert (tmp_path / "gold/z.conllu").read_bytes() == run("parse", EXAMPLE).stdout * 2


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
@pytest.mark.parametrize(
    ("flags", "sign"), [(["-o"], "\troot\t"), (["-o", "out", "--stats"], '"words"')]
)
def test_a_file_that_the_shell_appends_to_keeps_its_content(tmp_path, flags, sign, name):
    (tmp_path / "log").write_text("before\n")
    command = [sys.executable, "-m", "pydfs", "parse", EXAMPLE_TEXT, *flags, name]
    with (tmp_path / "log").open("a") as log:
        subprocess.run(command, stdout=log, cwd=tmp_path, check=True)
        log.write("after\n")
    first, *written, last = (tmp_path / "log").read_text().splitlines()
    assert (first, last) == ("before", "after") and any(sign in line for line in written)
