"""The benchmark scripts run, on an invented language."""

import subprocess
import sys

import pytest
from helpers import ROOT, invent_treebank, tokens_of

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
        for row in table("paper.py", ".", "out", "--only", "de_gsd", cwd=tmp_path)
        if row[0] == "de_gsd"
    ]
    assert len(rows) == 3 and all(float(row[1]) > 90 for row in rows)


def test_the_comparison_of_taggers(tmp_path, train_file, test_file):
    (tmp_path / "raw").write_text(
        "\n\n".join(" ".join(tokens_of(s)) for s in pydfs.read_conllu(train_file))
    )
    _, _, *rows = table("taggers.py", train_file, test_file, "raw", "--words", 3000, cwd=tmp_path)
    assert [float(row[1]) for row in rows] == pytest.approx([100] * 5, abs=0.5)


def test_the_students_curve(tmp_path, train_file, test_file):
    gold = invent_treebank(tmp_path / "gold", 12, 5)
    _, _, alone, helped = table(
        "student.py", gold, test_file, train_file, "out", "--words", 0, 4000, cwd=tmp_path
    )
    assert float(helped[1]) > float(alone[1]) and (tmp_path / "out/student.png").exists()
