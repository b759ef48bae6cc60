"""A resumed run gives the bytes of an unbroken one."""

import json
import shutil

import pytest
from helpers import as_jsonl, run


def outputs(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name[0] != "."}


@pytest.fixture
def corpus(tmp_path):
    """The files share a record's ID, so each one's sentence IDs depend on those before it."""
    (tmp_path / "in").mkdir()
    (tmp_path / "out").mkdir()
    for name in "abc":
        (tmp_path / f"in/{name}.jsonl").write_text(as_jsonl([{"id": "x", "text": "We won."}]))
    return tmp_path


def resume(corpus, *flags, name="{}.conllu", status=0):
    """Check the run against an unbroken one, and return how many inputs it skipped."""
    shutil.rmtree(corpus / "whole", ignore_errors=True)
    (corpus / "whole").mkdir()
    run("parse", corpus / "in", "-o", corpus / "whole" / name, *flags, status=status)
    flags += ("--resume", "--stats", corpus / "stats")
    result = run("parse", corpus / "in", "-o", corpus / "out" / name, *flags, status=status)
    assert outputs(corpus / "out") == outputs(corpus / "whole")
    skipped = json.loads((corpus / "stats").read_text())["up_to_date"]
    assert f"skipped {skipped} of ".encode() in result.stderr
    return skipped


@pytest.mark.parametrize(
    ("path", "content", "skipped"),
    [
        ("out/b.conllu", None, 2),
        ("out/b.conllu", "", 2),
        ("out/b.conllu", "# sent_id = 1\n", 2),
        ("out/.pydfs-resume", '\n{"name": "a.con', 0),
        ("in/b.jsonl", as_jsonl([{"id": "x", "text": "We ran."}]), 2),
        ("in/b.jsonl", as_jsonl([{"id": "y", "text": "We won."}]), 1),
        ("in/d.jsonl", as_jsonl([{"id": "x", "text": "We won."}]), 3),
    ],
    ids=["missing", "empty", "cut", "journal cut", "edited", "renumbered", "added"],
)
def test_only_stale_outputs_are_made_again(corpus, path, content, skipped):
    run("parse", corpus / "in", "-o", corpus / "out/{}.conllu")
    if content is None:
        (corpus / path).unlink()
    else:
        (corpus / path).write_text(content)
    assert resume(corpus) == skipped


@pytest.mark.parametrize(
    ("flags", "skipped"),
    [
        (("-m", "sv"), 0),
        (("--confidence",), 0),
        (("--to", "csv"), 0),
        (("--threads", 3, "--on-error", "skip"), 3),
    ],
)
def test_options_count_if_they_change_the_output(corpus, flags, skipped):
    run("parse", corpus / "in", "-o", corpus / "out/{}.conllu")
    assert resume(corpus, *flags) == skipped


def test_a_single_output_is_not_done_while_an_input_fails(corpus):
    (corpus / "in/b.jsonl").write_text('{"text": ""}\n')
    for _ in range(2):
        assert resume(corpus, "--on-error", "skip", name="all", status=1) == 0
    (corpus / "in/b.jsonl").write_text('{"text": "We ran."}\n')
    assert [resume(corpus, name="all") for _ in range(2)] == [0, 3]


def test_an_output_with_skipped_sentences_is_done_only_while_skipping(corpus):
    (corpus / "in/b.jsonl").write_text('{"text": "We ran."}\n{\n')
    assert [resume(corpus, "--on-error", "skip") for _ in range(2)] == [0, 3]
    run("parse", corpus / "in", "-o", corpus / "out/{}.conllu", "--resume", status=1)
