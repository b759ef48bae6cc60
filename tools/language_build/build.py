"""Turn a language file into the settings of `pydfs compile`, and run its steps."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

import torch

import pydfs
from language_build import data as files
from language_build.lexicon import write_lexicon
from language_build.scripts import tokenizer_rules
from language_build.segment import write_segmented_text
from pydfs._io.input import StrPath
from pydfs._models.archives import with_card
from pydfs._models.card import read_card
from pydfs._models.languages import Language
from pydfs._models.registry import shipped_path
from pydfs._teacher.pretrained import ENCODER
from pydfs._train.distill.adaptation import teachers_encoder
from pydfs._train.distill.entities import with_teachers_entities
from pydfs._train.distill.labelling import LabelConfig, label_raw_text
from pydfs._train.distill.pipeline import DistillConfig, distill
from pydfs._train.examples import merge_entities, read_entities
from pydfs._train.options import TrainOptions
from pydfs._train.student.network import Shape
from pydfs._train.student.training import StudentConfig
from pydfs._train.treebank import read_sentences


class Build:
    """Creating a build writes the language's gold data and raw text to its work folder."""

    def __init__(
        self,
        language: Language,
        data: Path,
        work: Path,
        labelled: Sequence[Path],
        device: torch.device,
        seed: int = 0,
    ) -> None:
        self._language, self._data, self._work = language, data, work
        work.mkdir(parents=True, exist_ok=True)
        gold = files.write_gold(data, language, work)
        self._gold_lengths = list(map(len, gold.train + gold.run_on))
        raw_files = files.raw_files(data, language.data.raw_text)
        files.write_raw_text(raw_files, language.data.timing_words, labelled, work)
        run_on = work / "run-on.conllu"
        self._trees_only = (run_on,) if run_on.stat().st_size else ()
        lexicons = [files.find(data / name) for name in language.data.lexicons]
        rules = tokenizer_rules(language)
        self.options = TrainOptions(
            files=(work / "train.conllu",),
            dev=work / "dev.conllu",
            raw_text=(work / "raw.txt",),
            model_labelled=tuple(labelled),
            lexicon=(*lexicons, *write_lexicon(language, data, work)),
            tokenizer_rules=rules,
            segmented_text=write_segmented_text(language, rules, data, work),
            entities=files.entity_files(data, language, "train"),
            language=language.code,
            validator_rules=language.validator,
            device=device,
            seed=seed,
        )

    def labelling(self, words: int | None, adapts: bool) -> LabelConfig:
        treebank = None if adapts else self._language.data.treebank
        return LabelConfig(None, self._work / "labels", words, treebank=treebank)

    def label(self, config: LabelConfig) -> StrPath:
        """Do only the teacher's part of `train_model`, and return the file of its labels."""
        paths, options = (*self.options.files, *self._trees_only), self.options
        train, _ = read_sentences(paths, options.dev, None)
        gold = merge_entities(train, read_entities(options.entities, None))
        gold = with_teachers_entities(gold, options, config.cache)
        return label_raw_text(options, config, gold).model_labelled[-1]

    def train_model(self, labelling: LabelConfig | None, start: Path | None) -> pydfs.Parser:
        recipe = self._language.student
        if recipe.start and not start:  # A model built beside this one comes before a shipped one.
            built = self._work.with_name(f"{recipe.start}.pydfs")
            start = built if built.exists() else shipped_path(recipe.start)
        encoder = teachers_encoder() if labelling else ENCODER
        shape = Shape(layers=recipe.layers) if recipe.layers else Shape()
        student = StudentConfig(shape, embeddings=recipe.embeddings, encoder=encoder, start=start)
        epochs = recipe.epochs if labelling or self.options.model_labelled else recipe.gold_epochs
        model = distill(
            dataclasses.replace(self.options, passes=epochs),
            DistillConfig(labelling, student, self._work / "student", self._trees_only),
        )._archive
        lengths = self._gold_lengths  # The copies with loose affixes do not count as gold data.
        card = dataclasses.replace(read_card(model), sentences=len(lengths), words=sum(lengths))
        return pydfs.Parser(with_card(model, card))
