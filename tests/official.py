"""Checks by the official tools of Universal Dependencies."""

import io
import json
import subprocess
import sys

import pytest
from helpers import run
from udtools import udeval

MEASURES = ["Tokens", "Sentences", "Words", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS"]
MEASURES += ["CLAS", "MLAS", "BLEX"]


def validate(path):
    command = [sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "2", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "*** PASSED ***" in result.stderr, result.stderr


def assert_agrees_with_official(gold, system):
    files = [
        udeval.load_conllu(io.StringIO(p.read_text("utf-8")), str(p), {}) for p in (gold, system)
    ]
    official = udeval.evaluate(*files)
    ours = json.loads(run("eval", gold, system, "--json").stdout)
    assert ours == pytest.approx({name: 100 * official[name].f1 for name in MEASURES})
    return ours
