"""Teach a finished model more names, and leave its tags and trees exactly as they are."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch

import pydfs
from pydfs import _core
from pydfs._base.sentence import Sentence, with_words
from pydfs._io.iob2 import read_iob2, well_formed
from pydfs._models.archives import with_card
from pydfs._models.card import read_card
from pydfs._neural.biaffine import BiaffineParser
from pydfs._neural.parsing import in_batches
from pydfs._student.export import export
from pydfs._student.inheriting import inherit
from pydfs._student.network import Student
from pydfs._student.teaching import ModelLabelled, Plan, gather_course
from pydfs._student.training import Regime, train_student

_NAMED_AT_ONCE = 8000
_DROPOUT = 0.03


def with_names(teacher: BiaffineParser, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """The same sentences, with the teacher's entities added to MISC."""
    for first in range(0, len(sentences), _NAMED_AT_ONCE):
        some = sentences[first : first + _NAMED_AT_ONCE]
        found = in_batches(teacher, teacher.predict_entities, [one.words for one in some])
        for sentence, numbers in zip(some, found, strict=True):
            tags = well_formed(teacher.vocabulary.entities[number] for number in numbers)
            words = (
                word._replace(misc="|".join(filter(None, (word.misc, f"NE={tag}"))))
                if tag != "O"
                else word
                for word, tag in zip(sentence, tags, strict=True)
            )
            yield with_words(sentence, words)


def teach_names(
    train: Path,
    entities: Sequence[Path],
    named: Path,
    plan: Plan,
    raw_counts: Mapping[str, int],
    device: torch.device,
) -> _core.Archive:
    """``plan.start``, with a layer for entities that has also learned from the file ``named``."""
    assert plan.start and plan.passes
    gold_names = [words for path in entities for words in read_iob2(path, None)]
    gold, labelled = list(pydfs.read_conllu(train)), ModelLabelled([named], None)
    course, inventory = gather_course(gold, labelled, gold_names, plan, raw_counts)
    torch.manual_seed(plan.seed)
    student = Student(plan.shape, course, _DROPOUT)
    inherit(student, plan.start, course, inventory, plan.encoder, True)
    for name, values in student.named_parameters():
        values.requires_grad_(name.startswith("entit"))
    regime = Regime.suited_to(labelled.words, plan.passes, plan.seed, device)
    regime = dataclasses.replace(regime, row_rate=0, row_dropout=_DROPOUT, batch_words=2500)
    train_student(student, course, regime, device, None)
    learned = export(student, course.keys, inventory, True, None)
    for section in learned.sections() - {"entities"}:
        learned = learned.without(section)
    return plan.start | learned


def credited(model: _core.Archive, credit: str, notes: str | None) -> pydfs.Parser:
    card = dataclasses.replace(read_card(model), credit=credit, notes=notes)
    return pydfs.Parser(with_card(model, card))
