"""Rerun the tagging comparison of Liang, Daumé and Klein (2008) on a treebank.

The figure is the accuracy of coarse tags on the gold words of TEST. Each time is the best of
five passes taken in turns. The CRF's leaves out making its features; the others' includes that,
and XPOS, FEATS and lemmas too.
"""

import argparse
import contextlib
import functools
import io
import itertools
import time
from collections.abc import Callable

import numpy as np

import pydfs
from pydfs import _core
from pydfs._io.records import Prefixes
from pydfs._io.sinks import open_sink
from pydfs._templates import format_groups, load_groups
from pydfs._training import crf
from pydfs._training.classes import learn_classes, no_classes
from pydfs._training.data import read_treebank
from pydfs._training.front_end import train_tagger
from pydfs._training.job import Job
from pydfs._training.progress import Progress
from pydfs._training.raw_text import add_crf_labelled, read_raw_text
from pydfs._training.text_model import TextModel
from pydfs.cli._runs import Meter, Output, Reading

# Gives the tags and the seconds that they took.
Run = Callable[[], tuple[list[str], float]]


def run_tagger(tagger: _core.Archive, path: str) -> tuple[list[str], float]:
    parser = pydfs.Parser(pydfs.load()._archive | tagger)._with(retag=True)
    file, meter = io.BytesIO(), Meter(False)
    sink = open_sink(file, "conllu")
    output = Output(sink, meter, threads=1, skipped=None, files=contextlib.ExitStack())
    output.parse(parser, path, Reading(Prefixes(), "conllu"))
    rows = (row.split("\t") for row in file.getvalue().decode().split("\n"))
    return [row[3] for row in rows if row[0].isdigit()], meter.totals["tag_seconds"]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("train", metavar="TRAIN")
    cli.add_argument("test", metavar="TEST")
    cli.add_argument("raw_text", nargs="+", metavar="RAW_TEXT")
    cli.add_argument("--words", type=int, nargs="+", default=[250_000, 1_000_000, 2_000_000])
    options = cli.parse_args()
    treebank = read_treebank([options.train], options.test, False, None)
    job = Job(treebank, 0, Progress(1))
    groups = load_groups("default", 1)
    rich, plain = format_groups(groups), format_groups(load_groups(crf.TEMPLATES, 1))
    text = TextModel(job, rich)
    raw = read_raw_text(text.tokenizer, options.raw_text, None)
    classes = learn_classes([(treebank.corpus, treebank.train), (raw, np.arange(len(raw)))], 0)
    teacher = crf.Crf(classes, treebank.corpus, treebank.train)
    features = list(teacher.features(treebank.corpus, treebank.dev))

    def run_crf() -> tuple[list[str], float]:
        start = time.process_time()
        tags = [teacher.tag(sentence) for sentence in features]
        seconds = time.process_time() - start
        return list(itertools.chain.from_iterable(tags)), seconds

    taggers = {
        "Per word, the CRF's features": train_tagger(job, plain, text, classes, treebank.train),
        "Per word, richer features, no classes": train_tagger(
            job, rich, text, no_classes(), treebank.train
        ),
        "Per word, richer features": train_tagger(job, rich, text, classes, treebank.train),
    }
    for words in options.words:
        lessons = job.mixed(treebank.train, add_crf_labelled(job, teacher, raw, words))
        taggers[f"Compiled from {words:,} words"] = train_tagger(job, rich, text, classes, lessons)
    runs: dict[str, Run] = {"CRF": run_crf}
    runs |= {
        name: functools.partial(run_tagger, tagger, options.test)
        for name, tagger in taggers.items()
    }
    turns = [[run() for run in runs.values()] for _ in range(5)]

    gold = np.array(crf.coarse_tags(treebank.corpus, treebank.dev))
    seconds = np.min([[time for _, time in turn] for turn in turns], 0)
    print("| Tagger | Accuracy | Speed against the CRF |\n| --- | ---: | ---: |")
    for name, (tags, _), taken in zip(runs, turns[0], seconds, strict=True):
        print(f"| {name} | {100 * np.mean(gold == tags):.2f} | {seconds[0] / taken:.1f} × |")


if __name__ == "__main__":
    main()
