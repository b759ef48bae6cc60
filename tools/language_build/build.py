"""Turn a language file into the settings of teacher training and distillation, and run both."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import torch

import pydfs
from language_build import data as files
from language_build.lexicon import write_lexicon
from pydfs._models.languages import Language
from pydfs._models.registry import shipped_path
from pydfs._train.distill.labelling import LabelConfig
from pydfs._train.distill.pipeline import DistillConfig, distill
from pydfs._train.distill.segmenter import segmenter_data
from pydfs._train.options import TrainOptions
from pydfs._train.student.training import StudentConfig
from pydfs._train.teacher import TeacherConfig, read_teacher_data, train_teacher


class Build:
    """Creating a build writes the language's gold data and raw text to its work folder."""

    def __init__(self, language: Language, data: Path, work: Path, device: torch.device) -> None:
        self._language, self._data, self._work = language, data, work
        work.mkdir(parents=True, exist_ok=True)
        files.write_gold(data, language, work)
        raw_files = files.raw_files(data, language.data.raw_text)
        files.write_raw_text(raw_files, language.data.timing_words, work)
        run_on = work / "run-on.conllu"
        self._trees_only = (run_on,) if run_on.stat().st_size else ()
        lexicons = [files.find(data / name) for name in language.data.lexicons]
        self.options = TrainOptions(
            files=(work / "train.conllu",),
            dev=work / "dev.conllu",
            raw_text=(work / "raw.txt",),
            lexicon=(*lexicons, *write_lexicon(language, data, work)),
            tokenizer_rules=language.tokenizer,
            entities=files.entity_files(data, language, "train"),
            language=language.code,
            device=device,
        )

    def train_teachers(self) -> LabelConfig:
        language, recipe, device = self._language, self._language.teacher, self.options.device
        data = read_teacher_data(
            dataclasses.replace(self.options, files=self.options.files + self._trees_only),
            related=[files.gold_file(self._data, language, part) for part in language.data.related],
            dev_entities=files.entity_files(self._data, language, "dev"),
        )
        config = TeacherConfig(encoder=recipe.encoder, epochs=recipe.epochs)
        train_teacher(data, config, self._work / "teacher", device)
        segmenter = None
        if recipe.segmenter_epochs:
            segmenter = self._work / "segmenter"
            config = dataclasses.replace(config, epochs=recipe.segmenter_epochs)
            treebank = read_teacher_data(dataclasses.replace(self.options, entities=()))
            train_teacher(segmenter_data(treebank), config, segmenter, device)
        return LabelConfig(self._work / "teacher", self._work / "labels", segmenter=segmenter)

    def train_model(self, labelling: LabelConfig | None, labelled: Sequence[Path]) -> pydfs.Parser:
        recipe, start = self._language.student, None
        if recipe.start:  # A model that was built beside this one comes before the shipped one.
            built = self._work.with_name(f"{recipe.start}.pydfs")
            start = built if built.exists() else shipped_path(recipe.start)
        encoder = self._language.teacher.encoder
        student = StudentConfig(embeddings=recipe.embeddings, encoder=encoder, start=start)
        epochs = recipe.epochs if labelling or labelled else recipe.gold_epochs
        return distill(
            dataclasses.replace(self.options, model_labelled=tuple(labelled), passes=epochs),
            DistillConfig(labelling, student, self._work / "student", self._trees_only),
        )
