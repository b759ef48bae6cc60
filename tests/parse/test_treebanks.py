"""Accuracy on real treebanks. Speeds are for the benchmarks."""

import functools
import gzip
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from helpers import run
from language_build.data import gold_file
from official import assert_agrees_with_official, validate

import pydfs
from pydfs._eval.conditions import raw_text_of as raw_text
from pydfs._models.languages import load_language
from pydfs._models.registry import shipped_codes
from pydfs._models.templates import load_groups
from pydfs._parse.language_choice import identify
from pydfs._train.calibration.measurement import measure, thresholds
from pydfs._train.job import Job
from pydfs._train.progress import Progress
from pydfs._train.sparse.scorers import train_scorers
from pydfs._train.treebank import read_treebank

pytestmark = pytest.mark.treebank

# Test LAS from gold tags, a few tenths under what `train` reaches.
FLOORS = {
    "en_ewt": 87.6,
    "pt_bosque": 87.8,
    "bg_btb": 82.7,
    "zh_gsd": 79.1,
    "de_gsd": 79.0,
    "sv_talbanken": 79.1,
    "ja_gsd": 74.6,
}


@pytest.fixture
def english_test(treebanks):
    return treebanks / "en_ewt" / "test.conllu.gz"


def score(parser, gold):
    return pydfs.evaluate(gold, parser.parse_all(pydfs.read_conllu(gold)))


@functools.cache
def train(folder, **options):
    return pydfs.train(folder / "train.conllu.gz", dev=folder / "dev.conllu.gz", **options)


def test_the_shipped_model_under_each_selection(tmp_path, english_test):
    (tmp_path / "gold").write_bytes(gzip.decompress(english_test.read_bytes()))
    run("parse", english_test, "-o", tmp_path / "out", "--stats", tmp_path / "stats")
    assert assert_agrees_with_official(tmp_path / "gold", tmp_path / "out")["LAS"] >= 91
    assert json.loads((tmp_path / "stats").read_text())["feature_cost"] <= 0.5
    assert (
        run("parse", english_test, PYDFS_INSTRUCTIONS="portable").stdout
        == (tmp_path / "out").read_bytes()
    )
    full = score(pydfs.load(selection="none"), english_test).uas
    for selection in ("dynamic", "winners", "vine"):
        assert full - score(pydfs.load(selection=selection), english_test).uas <= 0.3


def test_full_annotation_comes_back_untouched(english, english_test):
    gold = list(pydfs.read_conllu(english_test))
    for before, after in zip(gold, english.parse_all(gold), strict=True):
        assert [word[:6] + word[9:] for word in before] == [word[:6] + word[9:] for word in after]
        # The enhanced graph stays exactly when it has every arc that the new tree brings.
        stays = all(
            (new.head, new.deprel) == (old.head, old.deprel)
            or [str(new.head), new.deprel.split(":")[0]]
            in [arc.split(":")[:2] for arc in old.deps.split("|")]
            for old, new in zip(before, after, strict=True)
        )
        assert [word.deps for word in after] == [word.deps if stays else None for word in before]


def test_the_shipped_model_with_less_and_less_given(tmp_path, english, english_test):
    gold = list(pydfs.read_conllu(english_test))
    upos_only = (english.parse([w.form for w in s], upos=[w.upos for w in s]) for s in gold)
    from_upos = pydfs.to_arrays(upos_only).heads == pydfs.to_arrays(gold).heads
    assert score(english, english_test).uas - 100 * from_upos.mean() < 1
    from_tokens = score(pydfs.load(retag=True), english_test)
    assert from_tokens.upos >= 96.8 and from_tokens.las >= 89
    (tmp_path / "out").write_text(english(raw_text(gold)).to_conllu(), "utf-8")
    validate(tmp_path / "out")


def test_capitals_cost_little(english, english_test):
    gold = list(pydfs.read_conllu(english_test))
    usual, capitals = (
        pydfs.to_arrays(english.parse([case(word.form) for word in s]) for s in gold)
        for case in (str, str.upper)
    )
    wanted = pydfs.to_arrays(gold)
    right = [
        ((a.heads == wanted.heads) & (a.deprels == wanted.deprels)).mean()
        for a in (usual, capitals)
    ]
    print(f"capitals cost {100 * (right[0] - right[1]):.2f}")
    assert right[0] - right[1] <= 0.015


def test_trees_are_valid_at_level_three(tmp_path, english, english_test):
    doc = english(raw_text(list(pydfs.read_conllu(english_test))))
    (tmp_path / "out").write_text(doc.to_conllu(), "utf-8")
    command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "3"]
    report = subprocess.run(
        [*command, "--max-err", "0", tmp_path / "out"], capture_output=True, text=True, check=False
    ).stderr
    faulty = set(re.findall(r"Sent (\S+?)[ \]].*\[L[1-3] (?!WARNING)", report, re.IGNORECASE))
    print(f"{len(faulty)} of {len(doc)} sentences")
    assert re.search("PASSED|FAILED", report) and len(faulty) <= 0.002 * len(doc)


@pytest.mark.parametrize("code", shipped_codes())
def test_each_language_keeps_its_accuracy_from_raw_text(treebanks, code):
    language = load_language(code)
    path = gold_file(treebanks.parent, language, f"{language.data.treebank}/test")
    gold = list(pydfs.read_conllu(path))
    scores = pydfs.evaluate(gold, pydfs.load(code)(raw_text(gold)))
    assert "las" in language.floors
    for metric, floor in language.floors.items():
        assert getattr(scores, metric) >= floor, metric
    assert identify(raw_text(gold)).code == code


def test_portuguese_from_raw_text(treebanks):
    gold = list(pydfs.read_conllu(treebanks / "pt_bosque" / "test.conllu.gz"))
    scores = pydfs.evaluate(gold, train(treebanks / "pt_bosque")(raw_text(gold)))
    assert scores.words >= 99.5 and scores.las >= 82.9


@pytest.mark.parametrize("retag", [False, True])
def test_confidence_is_calibrated(english_test, retag):
    gold = list(pydfs.read_conllu(english_test))
    parser = pydfs.load(confidence=True, retag=retag)
    words = [word for sentence in parser.parse_all(gold) for word in sentence]
    claimed = np.array([word.confidence for word in words])
    right = np.array([word.head for word in words]) == [h for s in gold for h in s.heads]
    bins = np.minimum(claimed * 15, 14).astype(int)
    error = np.abs(np.bincount(bins, claimed - right)).sum() / len(words)
    print(f"expected calibration error {error:.4f}")
    assert error <= 0.015 and right[claimed < 0.6].mean() < 0.6


@pytest.mark.parametrize("name", FLOORS)
def test_default_training_keeps_its_accuracy(treebanks, name):
    las = score(train(treebanks / name), treebanks / name / "test.conllu.gz").las
    print(f"LAS {las:.2f}")
    assert las >= FLOORS[name]


def test_siblings_add_half_a_point(treebanks, english_test):
    treebank = read_treebank([treebanks / "en_ewt" / "train.conllu.gz"], english_test, True, None)
    treebank.corpus.reserve_codes()
    for guessed in (False, True):
        everything = treebank.sample(np.arange(len(treebank.corpus)))
        treebank.corpus.encode(train(treebanks / "en_ewt")._archive, everything, guessed)
    job = Job(treebank, 0, Progress(1))
    (second,) = train_scorers(job, [treebank.train], load_groups("mst", 2), ["arcs", "siblings"])
    # Arc groups are trained before siblings and without them, so these are the first-order model.
    first = second.with_first_templates(268)
    before, after = (
        measure([(model, treebank.sample(treebank.dev))], thresholds(model.stages)).uas
        for model in (first, second)
    )
    assert after - before >= 0.5


def peak_megabytes(text, threads):
    # A process inherits its parent's peak, so the kernel's figure for its own memory is read.
    code = (
        f"import pydfs.cli; pydfs.cli.main(['parse', '--threads', '{threads}', '-o', '/dev/null']);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    job = subprocess.run([sys.executable, "-c", code], input=text, capture_output=True, check=True)
    return int(job.stdout) / 1024


def test_memory_does_not_grow_with_the_input(english_test):
    text = gzip.decompress(english_test.read_bytes())
    small, large = peak_megabytes(text * 10, 2), peak_megabytes(text * 100, 2)
    assert large <= min(120, small + 15)  # The longer run reads 160 MB more.


def test_a_further_thread_takes_little_memory(english_test):
    text = gzip.decompress(english_test.read_bytes()) * 20
    assert peak_megabytes(text, 8) - peak_megabytes(text, 1) <= 7 * 12
