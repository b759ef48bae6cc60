"""The benchmark scripts run, on invented data."""

import gzip
import subprocess
import sys

import pytest
from helpers import EXAMPLE_TEXT, ROOT, invent_treebank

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


def test_liangs_analysis(tmp_path, train_file, test_file, raw_file, model_file):
    flags = ("--sentences", 100, "--words", 2000, "-m", model_file)
    rows = table("liang.py", train_file, test_file, raw_file, *flags, cwd=tmp_path)
    assert [float(row[1]) for row in rows[2:8]] == pytest.approx([100] * 6, abs=0.5)
    # Each invented word has one tag, so there is little to lose.
    assert [float(row[1]) for row in rows[10:]] == pytest.approx([0] * 3, abs=0.02)


def test_wangs_comparisons(tmp_path, train_file, test_file, raw_file):
    flags = ("--sentences", 40, "--seeds", 1)
    _, _, *rows = table("wang.py", train_file, test_file, raw_file, *flags, cwd=tmp_path)
    uas = {row[0]: float(row[1]) for row in rows}
    assert uas.pop("lexical") > uas.pop("lexical, unsmoothed") + 2
    assert all(score > 85 or "no tags" in name for name, score in uas.items())


def test_the_talks_frontier(tmp_path, test_file, train_file):
    gold, dev = invent_treebank(tmp_path / "gold", 20, 5), invent_treebank(tmp_path / "dev", 60, 6)
    pydfs.train(gold).save(tmp_path / "model")
    rows = {
        row[0]: row[1:] for row in table("daume.py", "model", dev, test_file, "p.png", cwd=tmp_path)
    }
    assert float(rows["Oracle-infused λ 0.1"][1].split()[0]) < 1 and "Coaching" in rows
    assert (tmp_path / "p.png").exists()


def test_the_students_curve(tmp_path, train_file, test_file):
    gold = invent_treebank(tmp_path / "gold", 12, 5)
    _, _, alone, helped = table(
        "student.py", gold, test_file, train_file, "out", "--words", 0, 4000, cwd=tmp_path
    )
    assert float(helped[1]) > float(alone[1]) and (tmp_path / "out/student.png").exists()


@pytest.mark.peers
def test_the_race_against_peers(tmp_path, english):
    trees = english(EXAMPLE_TEXT.read_text("utf-8") * 5).to_conllu()
    for part in ("train", "dev", "test"):
        (tmp_path / f"{part}.conllu.gz").write_bytes(gzip.compress(trees.encode()))
    (tmp_path / "raw").write_text("".join(f"We sold {n} boats.\n" for n in [*range(300)] * 2))
    rows = table("speed.py", ".", "out", "raw", "--turns", 1, cwd=tmp_path)
    assert {"UDPipe, greedy", "UDPipe, beam", "spaCy", "pydfs"} <= {row[1] for row in rows}
    # With one turn, each ratio is that of two rates which the table also shows.
    races = [row for row in rows if len(row) > 3 and "×" in row[3]]
    rates = [float(row[2].replace(",", "")) for row in races]
    greedy = [rate for rate, row in zip(rates, races, strict=True) if row[1] == "UDPipe, greedy"]
    assert len(races) > len(greedy) > 0
    for rate, row in zip(rates, races, strict=True):
        shown = pytest.approx(float(row[3].split()[0]), rel=0.005, abs=0.006)
        assert shown in [rate / baseline for baseline in greedy]
    assert (tmp_path / "out/corpus.txt").read_text().count("sold") == 300
    assert (tmp_path / "out/speed.png").exists()


@pytest.mark.serve
def test_many_clients_get_their_own_replies(tmp_path):
    (tmp_path / "texts").write_text("".join(f"We sold {n} boats.\n" for n in range(300)))
    _, _, *rows = table("service.py", "texts", "--requests", 320, cwd=tmp_path)
    assert [row[:2] for row in rows] == [["64", "64"]] * 5
