"""Many files, bad sentences, pipes and interruptions."""

import functools
import gzip
import json
import os
import pty
import signal
import subprocess
import sys
import termios
import time

import pytest
from helpers import EXAMPLE, EXAMPLE_TEXT, ROOT, invent_treebank, run, without_ids

from pydfs._io.journal import JOURNAL_NAME

GOOD = EXAMPLE.read_bytes()


def start(*arguments, **options):
    return subprocess.Popen([sys.executable, "-m", "pydfs", *map(str, arguments)], **options)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != JOURNAL_NAME)
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus/deep").mkdir(parents=True)
    (tmp_path / "corpus/a.v2.conllu.gz").write_bytes(gzip.compress(GOOD))
    (tmp_path / "corpus/deep/b.txt").write_bytes(EXAMPLE_TEXT.read_bytes())
    (tmp_path / "corpus/.hidden").write_bytes(b"\xff")
    return tmp_path / "corpus"


def test_a_folder_gives_one_output_or_one_for_each_file(tmp_path, corpus):
    a, b = (run("parse", path).stdout for path in (EXAMPLE, corpus / "deep/b.txt"))
    assert b.startswith(b"# newdoc id = %s\n# newpar\n" % bytes(corpus / "deep/b.txt"))
    assert without_ids(run("parse", corpus).stdout) == without_ids(a + b)
    run("parse", corpus, "-o", tmp_path / "out/{}.conllu")
    written = {name: without_ids(text) for name, text in contents(tmp_path / "out").items()}
    assert written == {"a.v2.conllu": without_ids(a), "deep/b.conllu": without_ids(b)}


@pytest.mark.parametrize("output", ["out/{}.conllu", "{}.conllu", "{}.parsed.conllu", "all.conllu"])
def test_outputs_inside_the_folder_are_not_read_again(corpus, output):
    run("parse", corpus, "-o", corpus / output)
    first = contents(corpus)
    run("parse", corpus, "-o", corpus / output, *["--resume"] * (output != "out/{}.conllu"))
    assert contents(corpus) == first


def test_two_inputs_never_share_an_output(tmp_path, corpus):
    (corpus / "deep/b.md").write_text("Hello.")
    assert b"is also that of" in run("parse", corpus, "-o", tmp_path / "out/{}", status=1).stderr
    assert not (tmp_path / "out").exists()


def test_a_killed_run_resumes_to_the_same_bytes(tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ac":
        (tmp_path / "in" / name).write_bytes(GOOD * 50)
    os.mkfifo(tmp_path / "in/b")
    with (
        start("parse", tmp_path / "in", "-o", tmp_path / "cut/{}") as job,
        (tmp_path / "in/b").open("wb") as pipe,
    ):
        pipe.write(GOOD * 500)  # More than a pipe holds, so the job is well into this file.
        pipe.flush()
        job.kill()
    assert set(contents(tmp_path / "cut")) == {"a"}
    (tmp_path / "in/b").unlink()
    (tmp_path / "in/b").write_bytes(GOOD * 500)
    run(
        "parse",
        tmp_path / "in",
        "-o",
        tmp_path / "cut/{}",
        "--resume",
        "--stats",
        tmp_path / "stats",
    )
    run("parse", tmp_path / "in", "-o", tmp_path / "whole/{}")
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")
    assert json.loads((tmp_path / "stats").read_text())["sentences"] == 3 * 550


@pytest.mark.parametrize("threads", [1, 3])
def test_bad_sentences_are_reported_counted_and_saved(tmp_path, threads):
    bad = [b"1\tDogs\t_\n", b"# caf\xe9\n1\ta" + b"\t_" * 8 + b"\n", b"2\tb" + b"\t_" * 8 + b"\n"]
    (tmp_path / "in").write_bytes(b"".join(GOOD * 100 + block + b"\n" for block in bad) + GOOD)
    flags = ("--on-error", "skip", "--threads", threads, "--stats", tmp_path / "stats")
    messages = run("parse", tmp_path / "in", "-o", tmp_path / "out", *flags).stderr.decode()
    assert (tmp_path / "out").read_bytes() == run("parse", EXAMPLE).stdout * 301
    saved = [
        block.partition(b"\n")
        for block in (tmp_path / "out.skipped").read_bytes().split(b"\n\n")[:-1]
    ]
    assert [text + b"\n" for _, _, text in saved] == bad
    lines = 100 * len(GOOD.splitlines())
    for line, (note, _, _) in zip((lines + 1, 2 * lines + 3, 3 * lines + 6), saved, strict=True):
        assert f"in:{line}: " in messages and f"in:{line}: ".encode() in note
    assert "skipped 3 " in messages and json.loads((tmp_path / "stats").read_text())["skipped"] == 3


def test_a_bad_line_of_text_costs_that_line_alone(tmp_path):
    text = b"Dogs bark.\nCaf\xe9 au lait.\nCats purr."
    run("parse", "--on-error", "skip", "--to", "jsonl", "-o", tmp_path / "out", stdin=text)
    records = [json.loads(line) for line in (tmp_path / "out").read_text().splitlines()]
    assert [(r["id"], r["text"], r["words"][0]["start_char"]) for r in records] == [
        ("1", "Dogs bark.", 0),
        ("2", "Cats purr.", 25),
    ]


def test_an_unreadable_file_spares_the_others_when_skipping(tmp_path, corpus):
    (corpus / "broken.gz").write_bytes(gzip.compress(GOOD)[:-20])
    result = run("parse", corpus, "-o", tmp_path / "out/{}", "--on-error", "skip", status=1)
    assert b"broken.gz:1: cannot read" in result.stderr and b"1 of 3 files" in result.stderr
    assert set(contents(tmp_path / "out")) == {"a.v2", "deep/b"}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("kind", "sentence", "rest"),
    [
        ("auto", b"Hi.\n\n", b"And"),
        ("auto", GOOD.split(b"\n\n")[0] + b"\n\n", b"# more"),
        ("horizontal", b"Hi .\n", b"And"),
    ],
)
def test_a_pipe_is_answered_sentence_by_sentence(kind, sentence, rest, threads):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with start("parse", "--from", kind, "--threads", threads, **pipes) as job:
        for piece in (sentence, sentence + rest):
            job.stdin.write(piece)
            signal.alarm(60)  # A hang fails the run instead of blocking it.
            assert b"\troot\t" in b"".join(iter(job.stdout.readline, b"\n"))
            signal.alarm(0)
        job.stdin.close()
        job.stdout.read()
    assert job.returncode == 0


@pytest.mark.parametrize("command", ["parse", "train"])
def test_ctrl_c_ends_quietly_and_leaves_no_file(tmp_path, command):
    data = invent_treebank(tmp_path / "data", 2000, 1).read_bytes()
    (tmp_path / "data").unlink()
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with start(command, "-", "-o", tmp_path / "out", **pipes) as job:
        job.stdin.write(data)
        job.stdin.flush()
        job.send_signal(signal.SIGINT)
        assert job.wait(60) in (130, -signal.SIGINT) and job.stderr.read() == b""
    assert not contents(tmp_path)


def test_a_long_run_shows_words_a_second_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with start("parse", "-o", tmp_path / "out", stdin=subprocess.PIPE, stderr=terminal) as job:
        job.stdin.write(GOOD * 300)
        job.stdin.flush()
        time.sleep(0.6)
        job.communicate(GOOD)
    assert b" words/s" in os.read(screen, 4096)


PICTURE = (ROOT / "docs/images/speed.png").read_bytes()


def test_linked_folders_are_followed_but_not_round_a_loop(tmp_path, corpus):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/c.txt").write_text("Cats purr.")
    (corpus / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(corpus)
    run("parse", corpus, "-o", tmp_path / "out/{}")
    assert set(contents(tmp_path / "out")) == {"a.v2", "deep/b", "linked/c"}


@pytest.mark.parametrize(
    "line", ["2019\t10\t20\t30\t40", "1\tApples\t2\t3\t4", "# text = a", "1\ta" + "\t_" * 8]
)
def test_one_line_does_not_make_text_conllu(line):
    text = f"Sales rose.\n{line}\n".encode()
    assert run("parse", stdin=text).stdout == run("parse", "--from", "text", stdin=text).stdout


def test_a_file_taken_wrongly_for_conllu_is_not_left_as_done(tmp_path):
    (tmp_path / "table.txt").write_text("1\tAnna\t30\tOslo\tyes\n2\tBo\t41\tRome\tno\n")
    flags = ("-o", tmp_path / "out/{}", "--on-error", "skip")
    assert b"--from text" in run("parse", tmp_path / "table.txt", *flags, status=1).stderr
    assert not contents(tmp_path / "out")


@pytest.mark.parametrize("output", ["{}", "all"])
def test_a_picture_gets_one_error_and_no_output(tmp_path, corpus, output):
    (tmp_path / "out").mkdir()
    run("parse", corpus, "-o", tmp_path / "out" / output)
    clean = contents(tmp_path / "out")
    (corpus / "a.png").write_bytes(PICTURE)
    result = run("parse", corpus, "-o", tmp_path / "out" / output, "--on-error", "skip", status=1)
    assert result.stderr.count(b"a.png") == 1 and b"a.png:1: not text" in result.stderr
    after = contents(tmp_path / "out")
    assert (b"a.png" in after.pop("all.skipped", b"")) == (output == "all") and after == clean


def test_an_output_that_cannot_be_named_spares_the_others(tmp_path, corpus):
    (corpus / ("b" * 250 + ".txt")).write_text("Hello.")
    flags = ("-o", tmp_path / "out/{}.conllu", "--on-error", "skip", "--resume")
    assert b"too long" in run("parse", corpus, *flags, status=1).stderr
    assert set(contents(tmp_path / "out")) == {"a.v2.conllu", "deep/b.conllu"}


@pytest.mark.parametrize("output", ["out.conllu", "in.conllu"])
def test_a_clean_run_removes_the_old_side_file_unless_it_is_the_only_copy(tmp_path, output):
    (tmp_path / "in.conllu").write_bytes(GOOD + b"oops\n\n")
    command = ("parse", tmp_path / "in.conllu", "-o", tmp_path / output)
    run(*command, "--on-error", "skip")
    assert b"oops" in (tmp_path / f"{output}.skipped").read_bytes()
    (tmp_path / "in.conllu").write_bytes(GOOD)
    run(*command)
    assert (tmp_path / f"{output}.skipped").exists() == (output == "in.conllu")


def test_a_missing_input_is_noticed_before_any_work():
    result = run("parse", EXAMPLE, "absent.txt", status=1)
    assert b"absent.txt: No such file" in result.stderr and result.stdout == b""


@pytest.mark.parametrize("command", ["parse", "explain", "train"])
def test_a_folder_is_no_name_for_an_output(tmp_path, command):
    assert b"names a folder" in run(command, EXAMPLE, "-o", f"{tmp_path}/new/", status=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("closed", "arguments", "message"),
    [
        (0, ["parse"], b"<stdin>:1: it is closed\n"),
        (1, ["parse", EXAMPLE], b"<stdout>: it is closed\n"),
        (1, ["info"], b"<stdout>: it is closed\n"),
        *((closed, ["parse", EXAMPLE, "-o", "out"], b"") for closed in range(3)),
    ],
)
def test_a_closed_stream_matters_only_if_it_is_needed(tmp_path, closed, arguments, message):
    close = functools.partial(os.close, closed)
    with start(*arguments, preexec_fn=close, stderr=subprocess.PIPE, cwd=tmp_path) as job:
        assert job.stderr.read() == message
    assert job.returncode == bool(message)
    assert message or (tmp_path / "out").read_bytes() == run("parse", EXAMPLE).stdout
