"""The quick teacher's data and training runs, for one language and for all together."""

import dataclasses
import logging
import random
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

import pydfs
from language_build import data as files
from language_build import quick_teacher
from language_build.frozen import FrozenWords
from language_build.recipes import RECIPES, SHARED_LANGUAGES, SHARED_TREEBANKS, Recipe
from pydfs._io.iob2 import entity_tag
from pydfs._neural import folder, layout
from pydfs._neural.biaffine import BiaffineParser
from pydfs._neural.data import Vocabulary, Words
from pydfs._neural.lessons import Lessons, borrowed
from pydfs._neural.training import dev_scores

_SHARED_ROUNDS, _SHARED_BATCH, _SHARED_RATE = 4, 2500, 3e-3
_OWN_WORDS, _FEWEST_PASSES, _MOST_PASSES, _OWN_BATCH, _OWN_RATE = 700_000, 4, 14, 2000, 2e-3
_log = logging.getLogger("pydfs")


class QuickTeachers:
    def __init__(
        self,
        encoder: str,
        data: Path,
        work: Path,
        device: torch.device,
        lessons_of: Callable[[str], Lessons],
    ) -> None:
        """``work`` is shared by all languages, and ``lessons_of`` reads a shipped one's gold."""
        self._data, self._work, self._lessons_of = data, work, lessons_of
        self._words = FrozenWords(encoder, work / "vectors", device)

    def teacher(self, recipe: Recipe, lessons: Lessons, weights: Path) -> BiaffineParser:
        """Train it into the file ``weights``, unless that is there."""
        teacher = quick_teacher.new_teacher(lessons.vocabulary, self._words)
        self._words.centre = self._words.remember(lessons.own)
        if weights.exists():
            teacher.load_state_dict(folder.read_tensors(weights))
            return teacher
        if recipe.treebank in {one.treebank for one in RECIPES.values()}:
            quick_teacher.inherit(teacher, self._shared())
        related = [
            [borrowed(word, lessons.vocabulary) for word in words]
            for code in recipe.related_languages()
            for words in self._remembered(self._lessons_of(code).own)
            if words[0].deprel
        ]
        lessons, rng = dataclasses.replace(lessons, related=related), random.Random(0)
        count = _OWN_WORDS // sum(map(len, lessons.draw(rng)))
        passes = [lessons.draw(rng) for _ in range(min(max(count, _FEWEST_PASSES), _MOST_PASSES))]
        batch_words = min(_OWN_BATCH, sum(map(len, passes[0])) // 20)
        quick_teacher.train(teacher, passes, batch_words, _OWN_RATE)
        scores = dev_scores(teacher, lessons.held_out).items()
        _log.info("the teacher has %s", ", ".join(f"dev {name} {x:.2f}" for name, x in scores))
        folder.write_tensors(weights, teacher.state_dict())
        return teacher

    def _remembered(self, sentences: Sequence[Words]) -> Sequence[Words]:
        self._words.remember(sentences)
        return sentences

    def _shared(self) -> BiaffineParser:
        weights, description = self._work / layout.WEIGHTS, self._work / layout.DESCRIPTION
        if weights.exists() and description.exists():
            teacher = quick_teacher.new_teacher(folder.read_description(self._work)[1], self._words)
            teacher.load_state_dict(folder.read_tensors(weights))
            return teacher
        _log.info("training the teacher that all languages start from")
        paths = (files.find(files.treebank_stem(self._data, part)) for part in SHARED_TREEBANKS)
        gold = [self._lessons_of(code).own for code in SHARED_LANGUAGES]
        gold += ([sentence.words for sentence in pydfs.read_conllu(path)] for path in paths)
        treebanks = [[*map(quick_teacher.universal, self._remembered(own))] for own in gold]
        every = [words for own in treebanks for words in own]
        entities = {tag for words in every for word in words if (tag := entity_tag(word))}
        vocabulary = Vocabulary.of((words for words in every if words[0].deprel), entities)
        teacher, rng = quick_teacher.new_teacher(vocabulary, self._words), random.Random(0)
        rounds = [quick_teacher.balanced(treebanks, rng) for _ in range(_SHARED_ROUNDS)]
        quick_teacher.train(teacher, rounds, _SHARED_BATCH, _SHARED_RATE)
        recipe = folder.Recipe("biaffine", "frozen", _SHARED_ROUNDS, 0, "", _SHARED_BATCH)
        folder.write_description(self._work, recipe, vocabulary)
        folder.write_tensors(weights, teacher.state_dict())
        return teacher
