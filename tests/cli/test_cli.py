import gzip
import json
import os
import pty
import subprocess
import sys
import termios

import pytest
from helpers import EXAMPLE, SELECTIONS, run

RICH = """\
# newdoc
#no space\twith a tab
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tDo\tdo\tAUX\tVB\tMood=Imp\t{}\t3:aux\t_
2\tn't\tnot\tPART\tRB\t_\t{}\t3:advmod\tNote=a b
3\tgo\tgo\tVERB\tVB\tVerbForm=Inf\t{}\t0:root\t_
3.1\tgo\tgo\tVERB\t_\t_\t_\t_\t3:conj\tCopyOf=3

# a comment at the very end

"""


def test_only_head_and_deprel_change():
    parsed = run("parse", stdin=RICH.format("_\t_", "1\twrong", "7\t_").encode()).stdout
    assert parsed.decode() == RICH.format("3\taux", "3\tadvmod", "0\troot")


@pytest.mark.parametrize("selection", SELECTIONS)
def test_threads_and_instructions_change_nothing(model_file, test_file, selection):
    command = ("parse", "-m", model_file, "--selection", selection, "--max-loss", 1, "--confidence")
    once = run(*command, test_file, "--threads", 1).stdout
    many = run(
        *command, "--threads", 4, stdin=test_file.read_bytes() * 12, PYDFS_INSTRUCTIONS="portable"
    )
    assert once and many.stdout == once * 12


def test_the_portable_switch_works():
    assert (
        json.loads(run("info", "--json", PYDFS_INSTRUCTIONS="portable").stdout)["instructions"]
        == "portable"
    )


def test_files_gzip_and_stats(tmp_path):
    run("parse", EXAMPLE, "-o", tmp_path / "out.gz", EXAMPLE, "--stats", tmp_path / "stats")
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == run("parse", EXAMPLE).stdout * 2
    stats = json.loads((tmp_path / "stats").read_text())
    assert (stats["sentences"], stats["words"]) == (6, 62)
    assert stats["models"] == [json.loads(run("info", "--json").stdout)["id"]]
    assert 0 < stats["parse_seconds"] < stats["seconds"] and 0 < stats["feature_cost"] < 1


def test_empty_input(tmp_path):
    assert run("parse", "--stats", tmp_path / "stats").stdout == b""
    assert json.loads((tmp_path / "stats").read_text())["words"] == 0


def test_a_file_can_be_parsed_in_place(tmp_path):
    (tmp_path / "in").write_bytes(EXAMPLE.read_bytes())
    run("parse", tmp_path / "in", "-o", tmp_path / "in")
    assert (tmp_path / "in").read_bytes() == run("parse", EXAMPLE).stdout


@pytest.mark.parametrize("threads", [1, 3])
def test_the_first_error_is_reported_and_the_old_output_stays(tmp_path, threads):
    good = EXAMPLE.read_bytes() * 300
    (tmp_path / "in").write_bytes(good + b"oops\n\n" + good + b"again\n")
    (tmp_path / "out").write_text("old")
    result = run("parse", tmp_path / "in", "-o", tmp_path / "out", "--threads", threads, status=1)
    (message,) = result.stderr.decode().splitlines()
    assert message.startswith(f"{tmp_path / 'in'}:{len(good.splitlines()) + 1}: 1 column")
    assert {path.name for path in tmp_path.iterdir()} == {"in", "out"}
    assert (tmp_path / "out").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["parse", "absent.conllu"], 1, "absent.conllu: No such file"),
        (["parse", "-m", EXAMPLE], 1, "not a pydfs model"),
        (["parse", EXAMPLE, "-o", "absent/out"], 1, "absent/out: No such file"),
        (["parse", EXAMPLE, "-o", "/dev/full"], 1, "No space left"),
        (["explain", EXAMPLE, "--sentence", 9], 1, "no sentence 9; the file has 3"),
        (["parse", "--max-loss", "nan"], 2, "not a number from 0 up"),
        (["parse", "--threads", 0], 2, "from 1 up"),
        (["parse", "--encoding", "hex"], 2, "unknown encoding"),
        (["curve", EXAMPLE, "-o", "plot.txt"], 2, "must end in"),
        ([], 2, "COMMAND"),
    ],
)
def test_errors_are_plain(arguments, status, message):
    assert message in run(*arguments, status=status).stderr.decode()


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "in").write_bytes(EXAMPLE.read_bytes() * 2000)
    command = [sys.executable, "-m", "pydfs", "parse", "in"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=tmp_path
    ) as job:
        job.stdout.readline()
        job.stdout.close()
        assert job.stderr.read() == b""


def test_training_shows_bars_on_a_terminal_and_lines_elsewhere(tmp_path, test_file):
    lines = run("train", test_file, "-o", tmp_path / "model").stderr
    assert b"\nLearning weights: 0 of " in lines and b"\r" not in lines
    assert b"held-out words with gold tags" in lines
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "pydfs", "train", test_file, "-o", "model"]
    with subprocess.Popen(command, stderr=terminal, cwd=tmp_path):
        shown = b""
        while b"wrote" not in shown and b"Traceback" not in shown:
            shown += os.read(screen, 4096)
    assert b"Learning weights: 100%" in shown and b"Calibrating: 100%" in shown


def test_info():
    assert "CC BY-SA" in run("info").stdout.decode()
    info = json.loads(run("info", "--json").stdout)
    assert info["order"] == 1 and "nsubj" in info["labels"]


@pytest.mark.parametrize("text", [b"BZh is a band.", b"BZh9 is a flag."])
def test_text_that_starts_like_bzip2_is_text(text):
    assert b"# text = " + text in run("parse", stdin=text).stdout
