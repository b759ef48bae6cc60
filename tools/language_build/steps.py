"""Build one language. Each step leaves a file in the work folder, and is skipped if it is there."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

import torch

import pydfs
from language_build import data as files
from language_build import names, tokens
from language_build.quick_steps import QuickTeachers
from language_build.recipes import RECIPES, Recipe
from pydfs import _core
from pydfs._models.registry import shipped_path
from pydfs._neural import folder, labelling, layout, segmenting, training
from pydfs._neural.biaffine import BiaffineParser
from pydfs._neural.lessons import Lessons, read_lessons
from pydfs._student.recipe import compile_student
from pydfs._student.teaching import Plan
from pydfs._student.word_vectors import count_forms
from pydfs._train.text.model import train_text_model

_log = logging.getLogger("pydfs")


class Build:
    def __init__(
        self, code: str, recipe: Recipe, data: Path, work: Path, device: torch.device
    ) -> None:
        self._code, self._recipe = code, recipe
        self._data, self._work, self._device = data, work, device
        self._train, self._dev = work / "train.conllu", work / "dev.conllu"
        self._raw_text, self._labelled = work / "raw.txt", work / "labelled.conllu.xz"
        self._tokens = work / "tokens.conllu"
        self._words = work / "words.conllu" if recipe.segmenter_passes else self._tokens
        self._run_on, self._quick_weights = work / "run-on.conllu", work / "quick.safetensors"

    def gather(self) -> None:
        """The gold data and the raw text."""
        self._claim_work_folder()
        raw_files = files.raw_files(self._data, self._code)
        if not self._run_on.exists():
            files.write_gold(self._data, self._recipe, self._work)
        if not self._raw_text.exists():
            files.write_raw_text(raw_files, self._recipe.timing_words, self._work)

    def label(self) -> Path:
        """Every step from there to the model-labelled text."""
        if self._labelled.exists():
            return self._labelled
        if not self._tokens.exists():
            self._tokenize()
        if not self._words.exists():
            self._resegment()
        self._teach()
        self._label()
        return self._labelled

    def first_model(self, labelled: Sequence[Path], passes: int) -> _core.Archive:
        """The one that the quick teacher improves."""
        path = self._work / "first.pydfs"
        if not path.exists():
            self.compile(labelled, passes, "", None).save(path)
        return pydfs.load(path)._archive

    def label_quickly(self, tokenizer: _core.Archive) -> Path:
        """As `label`, with the quick teacher and less text."""
        labelled = self._work / "quick.conllu.xz"
        if labelled.exists():
            return labelled
        teacher = self._quick_teacher()
        _log.info("labelling the raw text")
        found = [*tokens.worth_labelling(tokens.split(tokenizer, self._raw_text))]
        chosen = tokens.spread(found, self._recipe.quick_words)
        digest = labelling.weights_digest(self._quick_weights)
        parts = self._work / "labels"
        labelling.label_sentences(teacher, digest, chosen, len(chosen), parts, labelled)
        return labelled

    def add_names(self, model: _core.Archive, labelled: Sequence[Path]) -> _core.Archive:
        """For a model that had a better teacher of trees: the quick one teaches it only names."""
        named, recipe = self._work / "named.conllu.gz", self._recipe
        if not named.exists():
            teacher = self._quick_teacher()
            _log.info("finding names in the model-labelled text")
            every = (sentence for path in labelled for sentence in pydfs.read_conllu(path))
            likely = [sentence for sentence in every if "\tPROPN\t" in sentence.to_conllu()]
            chosen = tokens.spread(likely, recipe.quick_words)
            files.write_sentences(named, names.with_names(teacher, chosen))
        plan = Plan(recipe.quick_passes, recipe.rows, encoder=recipe.encoder, start=model)
        entities = files.entity_files(self._data, recipe, "train")
        counts = count_forms(model, [self._raw_text], None)
        return names.teach_names(self._train, entities, named, plan, counts, self._device)

    def _quick_teacher(self) -> BiaffineParser:
        _log.info("training the quick teacher")
        shared = self._work.with_name("shared")
        teachers = QuickTeachers(
            self._recipe.encoder, self._data, shared, self._device, self._lessons_of
        )
        return teachers.teacher(self._recipe, self._lessons(), self._quick_weights)

    def compile(
        self,
        labelled: Sequence[Path],
        passes: int,
        credit: str,
        notes: str | None,
        earlier: _core.Archive | None = None,
    ) -> pydfs.Parser:
        """It goes on from ``earlier``, a model of the same language, if there is one."""
        _log.info("training the student")
        recipe, start = self._recipe, earlier or self._start()
        return compile_student(
            [self._train],
            dev=self._dev,
            trees_only=[self._run_on] if self._run_on.stat().st_size else [],
            model_labelled=labelled,
            raw_text=[self._raw_text],
            entities=files.entity_files(self._data, self._recipe, "train"),
            lexicon=[files.find(self._data / name) for name in self._recipe.lexicons],
            language=self._code,
            plan=Plan(
                passes, recipe.rows, encoder=recipe.encoder, start=start, goes_on=bool(earlier)
            ),
            work=self._work / "student",
            device=self._device,
            credit=credit,
            notes=notes,
        )

    def _start(self) -> _core.Archive | None:
        """One that was built beside this language, or else the shipped one."""
        if not (code := self._recipe.start):
            return None
        built = self._work.with_name(f"{code}.pydfs")
        return pydfs.load(built if built.exists() else shipped_path(code))._archive

    def _claim_work_folder(self) -> None:
        path, recipe = self._work / "recipe.json", json.dumps(self._recipe.for_labels())
        if path.exists() and path.read_text("utf-8") != recipe:
            raise pydfs.InputError(
                f"{self._work}: holds another recipe's work; choose another folder"
            )
        self._work.mkdir(parents=True, exist_ok=True)
        path.write_text(recipe, "utf-8")

    def _tokenize(self) -> None:
        _log.info("tokenizing the raw text")
        tokenizer = train_text_model([self._train], raw_text=[self._raw_text])
        sentences = tokens.split(tokenizer, self._raw_text)
        files.write_sentences(self._tokens, tokens.worth_labelling(sentences))

    def _resegment(self) -> None:
        _log.info("training the segmenter")
        recipe, segmenter = self._recipe, self._work / "segmenter"
        training.train(
            segmenting.segmenter_lessons(self._train, self._dev),
            segmenter,
            encoder=recipe.encoder,
            passes=recipe.segmenter_passes,
            device=self._device,
        )
        network = folder.load(segmenter, self._device)
        assert isinstance(network, BiaffineParser)
        sentences = segmenting.resegment(network, pydfs.read_conllu(self._tokens))
        files.write_sentences(self._words, tokens.worth_labelling(sentences))

    def _lessons(self, related: Sequence[str] = ()) -> Lessons:
        data, recipe = self._data, self._recipe
        return read_lessons(
            [path for path in (self._train, self._run_on) if path.stat().st_size],
            self._dev,
            related=[files.find(files.treebank_stem(data, part)) for part in related],
            entities=files.entity_files(data, recipe, "train"),
            dev_entities=files.entity_files(data, recipe, "dev"),
        )

    def _lessons_of(self, code: str) -> Lessons:
        other = Build(code, RECIPES[code], self._data, self._work.with_name(code), self._device)
        other.gather()
        return other._lessons()

    def _teach(self) -> None:
        _log.info("training the teacher")
        recipe, teacher = self._recipe, self._work / "teacher"
        lessons = self._lessons(recipe.related)
        training.train(
            lessons, teacher, encoder=recipe.encoder, passes=recipe.passes, device=self._device
        )

    def _label(self) -> None:
        _log.info("labelling the raw text")
        teacher = self._work / "teacher"
        labelling.label_sentences(
            folder.load(teacher, self._device),
            labelling.weights_digest(teacher / layout.WEIGHTS),
            pydfs.read_conllu(self._words),
            self._words.read_bytes().count(b"\n\n"),
            self._work / "labels",
            self._labelled,
        )
