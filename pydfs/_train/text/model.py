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
from pydfs._train.job import Job
from pydfs._train.progress import Progress
from pydfs._train.treebank import Ids, read_treebank

_UNSPACED_TEMPLATES = TEMPLATE_FOLDER / "unspaced.txt"


class TextModel:
    """A trained tokenizer, with the table of words that lemmas need too."""

    def __init__(
        self,
        job: Job,
        templates: str,
        raw_text: Sequence[StrPath] = (),
        lexicon: Sequence[StrPath] = (),
        encoding: str | None = None,
    ) -> None:
        self._job = job
        treebank = job.treebank
        self._counts = _core.WordCounts(
            treebank.sample(treebank.train), read_lexicon(lexicon, encoding)
        )
        own = of_kind(parse_groups(templates.encode(), "templates"), "boundaries")
        if self._counts.unspaced and own == of_kind(load_groups("default", 1), "boundaries"):
            templates = _UNSPACED_TEMPLATES.read_text("utf-8")
        if raw_text:
            self._count(self._train_tokenizer(templates), raw_text, encoding)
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
    model = TextModel(job, format_groups(load_groups(templates, 1)), raw_text, lexicon, encoding)
    return model.with_lemmas(treebank.train)
