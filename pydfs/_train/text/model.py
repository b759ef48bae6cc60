"""Train a model's tokenizer, sentence splitter and lemmatizer."""

from collections.abc import Sequence

import numpy as np

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.formats import require_prose
from pydfs._io.input import StrPath, open_input, source_name
from pydfs._io.lexicon import read_lexicon
from pydfs._models.templates import (
    TEMPLATE_FOLDER,
    format_groups,
    load_groups,
    of_kind,
    parse_groups,
)
from pydfs._models.tokenizer_rules import TokenizerRules
from pydfs._train.job import Job
from pydfs._train.progress import Progress
from pydfs._train.text.rules import core_rules, normalization
from pydfs._train.treebank import Ids, read_treebank

_UNSPACED_TEMPLATES = TEMPLATE_FOLDER / "unspaced.txt"
_CONTRACTION_TEMPLATES = TEMPLATE_FOLDER / "contractions.txt"


class TextModel:
    """A trained tokenizer, with the table of words that lemmas need too."""

    def __init__(
        self,
        job: Job,
        templates: str,
        raw_text: Sequence[StrPath] = (),
        lexicon: Sequence[StrPath] = (),
        encoding: str | None = None,
        rules: TokenizerRules | None = None,
        segmented_text: Sequence[StrPath] = (),
    ) -> None:
        rules = rules or TokenizerRules()
        self.normalization = normalization(rules)
        self._job = job
        treebank = job.treebank
        self._counts = _core.WordCounts(
            treebank.sample(treebank.train), read_lexicon(lexicon, encoding), core_rules(rules)
        )
        own = of_kind(parse_groups(templates.encode(), "templates"), "boundaries")
        if own == of_kind(load_groups("default", 1), "boundaries"):
            if self._counts.unspaced:
                templates = _UNSPACED_TEMPLATES.read_text("utf-8")
            if rules.ambiguous:
                templates += "\n" + _CONTRACTION_TEMPLATES.read_text("utf-8")
        if raw_text:
            self._count(self._train_tokenizer(templates), raw_text, encoding)
        for path in segmented_text:
            self._add_segmented_text(path, encoding)
        self._counts.add_model_labelled(treebank.sample(treebank.model_labelled))
        self.tokenizer = self._train_tokenizer(templates)

    def with_lemmas(self, ids: Ids) -> _core.Archive:
        """Return the tokenizer together with a lemmatizer trained on these sentences."""
        sample = self._job.treebank.sample(ids)
        return self.tokenizer | _core.train_lemmas(self._counts, self.tokenizer, sample)

    def _train_tokenizer(self, templates: str) -> _core.Archive:
        job, ids = self._job, self._job.treebank.train
        with job.progress.phase("Learning tokens", job.work("tokenizer", ids), "words"):
            return _core.train_tokenizer(
                self._counts, job.treebank.sample(ids), templates, job.schedule("tokenizer", ids)
            )

    def _add_segmented_text(self, path: StrPath, encoding: str | None) -> None:
        name = source_name(path)
        if not self._counts.unspaced:
            raise InputError(
                f"{name}: segmented text is only for a treebank that has no spaces between words"
            )
        with open_input(path, encoding) as read:
            require_prose(path, read)
            content = b"".join(iter(read, b""))
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name}:{line}: not UTF-8; give its encoding") from None
        if not text.strip():
            raise InputError(f"{name}:1: the segmented text has no words")
        self._counts.add_segmented_text(text)

    def _count(
        self, tokenizer: _core.Archive, raw_text: Sequence[StrPath], encoding: str | None
    ) -> None:
        tokens = 0
        for path in raw_text:
            with open_input(path, encoding) as read:
                require_prose(path, read)
                tokens += self._counts.add_raw_text(tokenizer, read, source_name(path))
        if not tokens:
            raise InputError(f"{source_name(raw_text[0])}:1: the raw text has no words")


def train_text_model(
    files: Sequence[StrPath],
    *,
    raw_text: Sequence[StrPath] = (),
    lexicon: Sequence[StrPath] = (),
    model_labelled: Sequence[StrPath] = (),
    segmented_text: Sequence[StrPath] = (),
    rules: TokenizerRules | None = None,
    templates: StrPath = "default",
    seed: int = 0,
    encoding: str | None = None,
) -> _core.Archive:
    """Return the arrays that the core's `TokenizerModel` and `LemmaModel` read."""
    treebank = read_treebank(files, None, False, encoding)
    for path in model_labelled:
        with open_input(path, encoding) as read:
            treebank.model_labelled = np.append(
                treebank.model_labelled, treebank.add(read, source_name(path))
            )
    job = Job(treebank, seed, Progress(1))
    groups = format_groups(load_groups(templates, 1))
    model = TextModel(job, groups, raw_text, lexicon, encoding, rules, segmented_text)
    return model.with_lemmas(treebank.train)
