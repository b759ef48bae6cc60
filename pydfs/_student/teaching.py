"""From files of sentences to a trained network."""

import dataclasses
import functools
import itertools
import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from pydfs import _core
from pydfs._base.sentence import Sentence, Word
from pydfs._io.conllu import read_conllu
from pydfs._io.input import StrPath
from pydfs._io.iob2 import entity_tag, read_iob2
from pydfs._student.course import Course, plan_course
from pydfs._student.export import export
from pydfs._student.inheriting import inherit
from pydfs._student.lessons import Inventory, Lessons
from pydfs._student.network import Shape, Student
from pydfs._student.training import Regime, train_student
from pydfs._student.variation import Variation
from pydfs._student.word_vectors import word_vectors

_GOLD_SHARE, _MOST_COPIES = 0.12, 5  # Gold sentences are repeated up to that share of the labelled.
_VARIED_SHARE = 0.1
_WORDS_TO_SEE, _FEWEST_PASSES, _MOST_PASSES = 30_000_000, 4, 30
_RUN, _HELD_OUT_RUNS, _HELD_OUT_WORDS = 5, 25, 40_000  # one run of sentences in so many
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class Plan:
    passes: int | None = None  # None suits the amount of text.
    rows: int = 60_000  # at most, for words and their parts; each takes 68 bytes
    shape: Shape = dataclasses.field(default_factory=Shape)
    seed: int = 0
    encoder: str | None = None  # whose vectors of single words the rows start from
    start: _core.Archive | None = None  # a dense model whose weights the rest start from
    goes_on: bool = False  # whether that one is of the same language


class ModelLabelled:
    """The sentences of some files, less a few that are held out for tuning."""

    def __init__(self, paths: Sequence[StrPath], encoding: str | None) -> None:
        self.paths, self._encoding = paths, encoding
        self.held_out: list[Sentence] = []
        self.words = self._held_out_words = 0

    def read(self, path: StrPath) -> Iterator[Sequence[Word]]:
        for number, sentence in enumerate(read_conllu(path, encoding=self._encoding)):
            is_turn = number // _RUN % _HELD_OUT_RUNS == _HELD_OUT_RUNS - 1
            if is_turn and self._held_out_words < _HELD_OUT_WORDS:
                self.held_out.append(sentence)
                self._held_out_words += len(sentence)
            else:
                self.words += len(sentence)
                yield sentence.words


def gather_course(
    gold: Sequence[Sentence],
    labelled: ModelLabelled,
    named: Sequence[Sequence[Word]],
    plan: Plan,
    raw_counts: Mapping[str, int],
) -> tuple[Course, Inventory]:
    """``named`` has sentences whose entities alone are known."""
    tags = {entity_tag(word) or "O" for words in named for word in words}
    lessons = Lessons(Inventory.of(gold, tags))
    alone = {tuple(word.form for word in words): words for words in named}
    own = lessons.add(_with_entities(sentence, alone) for sentence in gold)
    taught = [lessons.add(labelled.read(path)) for path in labelled.paths]
    trees = range(len(lessons))
    names = lessons.add(alone.values())
    copies = round(_GOLD_SHARE * labelled.words / lessons.count_words(own))
    repeated = [*own, *names] * min(max(copies, 1), _MOST_COPIES)
    varied = Variation(lessons, plan.seed).add_copies(trees, _VARIED_SHARE)
    schedule = list(itertools.chain(repeated, *taught, varied))
    find_vectors = functools.partial(word_vectors, plan.encoder) if plan.encoder else None
    return plan_course(lessons, schedule, plan.rows, raw_counts, find_vectors), lessons.inventory


def _with_entities(
    sentence: Sentence, named: dict[tuple[str, ...], Sequence[Word]]
) -> Sequence[Word]:
    """Take the sentence's entities out of ``named``, so that it is learned once for both."""
    names = named.pop(tuple(word.form for word in sentence), None)
    if names is None:
        return sentence.words
    return [word._replace(misc=name.misc) for word, name in zip(sentence, names, strict=True)]


def teach(
    gold: Sequence[Sentence],
    labelled: ModelLabelled,
    entities: Sequence[StrPath],
    plan: Plan,
    *,
    raw_counts: Mapping[str, int],
    single_root: bool,
    device: torch.device,
    work: Path | None,
    encoding: str | None,
) -> _core.Archive:
    named = [words for path in entities for words in read_iob2(path, encoding)]
    course, inventory = gather_course(gold, labelled, named, plan, raw_counts)
    words = int((course.starts[course.schedule + 1] - course.starts[course.schedule]).sum())
    _log.info("the student has %d rows, and learns from %d words a pass", len(course.keys), words)
    passes = plan.passes or min(max(_WORDS_TO_SEE // words, _FEWEST_PASSES), _MOST_PASSES)
    regime = Regime.suited_to(words, passes, plan.seed, device, bool(plan.start))
    torch.manual_seed(regime.seed)
    student = Student(plan.shape, course, regime.dropout)
    if plan.start:
        inherit(student, plan.start, course, inventory, plan.encoder, plan.goes_on)
    train_student(student, course, regime, device, work)
    if (
        labelled.words
    ):  # A last, gentle pass over the gold data undoes some of the teacher's habits.
        treebank = dataclasses.replace(course, schedule=np.arange(len(gold)))
        train_student(student, treebank, regime.for_last_pass(), device, None)
    return export(student, course.keys, inventory, single_root, plan.encoder)
