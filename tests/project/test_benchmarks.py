"""The benchmark scripts run, on invented data."""

import gzip
import math
import subprocess
import sys

import pytest
from helpers import EXAMPLE_TEXT, ROOT, invent_treebank, to_conllu

import pydfs


def table(script, *arguments, cwd):
    command = [sys.executable, ROOT / "bench" / script, *map(str, arguments)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=cwd).stdout
    return [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in output.splitlines()
        if "|" in line
    ]


def test_the_papers_table(tmp_path):
    (tmp_path / "de_gsd").mkdir()
    for seed, part in enumerate(("train", "dev", "test")):
        invent_treebank(tmp_path / "de_gsd" / f"{part}.conllu.gz", 200, seed)
    rows = [
        row
        for row in table("paper.py", ".", "out", "--only", "de_gsd", "--turns", 1, cwd=tmp_path)
        if row[0] == "de_gsd"
    ]
    assert len(rows) == 3 and all(float(row[1]) > 90 for row in rows)


def test_liangs_analysis_tells_its_taggers_apart(tmp_path):
    # A sentence is a marker and then the word x five times. Every word has the marker's tag, so
    # a tagger is right wherever it can use the marker, and right half of the time elsewhere.
    tags = dict(zip("bcdfgh", ["NOUN", "VERB"] * 3, strict=True))

    def write(name, texts):
        sentences = [[(w, tags[text[0]], "_", "_", "_", "_") for w in text] for text in texts]
        (tmp_path / name).write_text(to_conllu(sentences))
        return name

    # The gold data has b and c before x, but the other markers only alone. The raw text has d
    # and f before x, and nothing has g or h there.
    train = write("train.conllu", ["bxxxxx", "cxxxxx", *"dfgh"] * 40)
    test = write("test.conllu", [marker + "xxxxx" for marker in tags])
    (tmp_path / "raw").write_text("d x x x x x\nf x x x x x\n" * 40)
    rows = table("liang.py", train, test, "raw", "--radius", 2, cwd=tmp_path)

    def accuracy(usable_markers):
        """Each pair of markers that a tagger can use gets two more of the 36 words right."""
        return pytest.approx(100 * (21 + usable_markers) / 36, abs=0.01)

    assert {row[0]: float(row[1]) for row in rows[2:8]} == {
        "CRF": 100,
        "Per word, the same features": accuracy(0),
        "Per word, richer features": accuracy(2),
        "Compiled": accuracy(4),
        "CRF's marginals": 100,
        "CRF on the same words": accuracy(6),
    }
    # Half of the words are beyond the radius, and for each the missing marker is worth one bit.
    coherence, nonlinearity, global_information = (float(row[1]) for row in rows[10:])
    assert global_information == pytest.approx(math.log(2) / 2, abs=0.05)
    assert coherence < nonlinearity < global_information


def test_wangs_comparisons(tmp_path, train_file, test_file, raw_file):
    flags = ("--sentences", 40, "--seeds", 1)
    _, _, *rows = table("wang.py", train_file, test_file, raw_file, *flags, cwd=tmp_path)
    uas = {row[0]: float(row[1]) for row in rows}
    assert uas.pop("lexical") > uas.pop("lexical, unsmoothed") + 2
    # Without tags there are only word pairs and distances. Attaching each word to the next one
    # is the baseline that those must beat.
    heads = [(word.id + 1, word.head) for s in pydfs.read_conllu(test_file) for word in s]
    baseline = 100 * sum(following == head for following, head in heads) / len(heads)
    for name, score in uas.items():
        assert score > (baseline + 15 if "no tags" in name else 92), name
    assert uas["local-margin, no tags, with the Laplacian"] > uas["local-margin, no tags"] + 3
    assert uas["boosting, last round"] > uas["boosting, first round"] + 1


def test_the_talks_frontier(tmp_path, test_file, train_file):
    gold, dev = invent_treebank(tmp_path / "gold", 20, 5), invent_treebank(tmp_path / "dev", 60, 6)
    pydfs.train(gold).save(tmp_path / "model")
    rows = {
        row[0]: row[1:] for row in table("daume.py", "model", dev, test_file, "p.png", cwd=tmp_path)
    }
    # Learning starts from uniform-cost search, at 1. No search can go under 0.92 on this data.
    for name, limit in (("Policy gradient λ 0.1", 0.94), ("Oracle-infused λ 0.1", 0.975)):
        uas, pops = float(rows[name][0]), float(rows[name][1].split()[0])
        assert pops < limit and uas > float(rows["Uniform cost"][0]) - 1, name
    assert rows["Coaching"] != rows["DAgger"]
    assert (tmp_path / "p.png").exists()


def test_the_students_curve(tmp_path, train_file, test_file):
    gold = invent_treebank(tmp_path / "gold", 12, 5)
    _, _, alone, helped = table(
        "student.py", gold, test_file, train_file, "out", "--words", 0, 4000, cwd=tmp_path
    )
    assert float(helped[1]) > float(alone[1]) and (tmp_path / "out/student.png").exists()


@pytest.mark.peers
@pytest.mark.neural
def test_the_timing_against_peers(tmp_path, english, shipped_teacher):
    trees = english(EXAMPLE_TEXT.read_text("utf-8") * 5).to_conllu()
    for part in ("train", "dev", "test"):
        (tmp_path / f"{part}.conllu.gz").write_bytes(gzip.compress(trees.encode()))
    (tmp_path / "raw").write_text("".join(f"We sold {n} boats.\n" for n in [*range(300)] * 2))
    rows = table("speed.py", ".", "out", "raw", "--turns", 1, "--refine", cwd=tmp_path)
    names = {"UDPipe, greedy", "UDPipe, beam", "spaCy", "pydfs", "pydfs, `--refine all`"}
    assert names <= {row[1] for row in rows}
    # With one repetition, each ratio is that of two rates which the table also shows.
    races = [row for row in rows if len(row) > 3 and "×" in row[3]]
    rates = [float(row[2].replace(",", "")) for row in races]
    greedy = [rate for rate, row in zip(rates, races, strict=True) if row[1] == "UDPipe, greedy"]
    assert len(races) > len(greedy) > 0
    for rate, row in zip(rates, races, strict=True):
        shown = pytest.approx(float(row[3].split()[0]), rel=0.005, abs=0.006)
        assert shown in [rate / baseline for baseline in greedy]
    assert (tmp_path / "out/corpus.txt").read_text().count("sold") == 300
    assert (tmp_path / "out/speed.png").exists()


def test_the_serial_share_of_each_format(tmp_path):
    (tmp_path / "raw").write_text("".join(f"We sold {n} boats.\n" for n in range(300)))
    _, _, *rows = table("threads.py", "raw", "--turns", 1, cwd=tmp_path)
    assert [row[0] for row in rows] == [
        "Raw text",
        "Tagged CoNLL-U",
        "JSON lines",
        "CSV",
        "Vertical",
    ]
    assert all(float(row[2]) > 0 for row in rows)


@pytest.mark.serve
def test_many_clients_get_their_own_replies(tmp_path):
    (tmp_path / "texts").write_text("".join(f"We sold {n} boats.\n" for n in range(300)))
    _, _, *rows = table("service.py", "texts", "--requests", 320, cwd=tmp_path)
    assert [row[:2] for row in rows] == [["64", "64"]] * 5
