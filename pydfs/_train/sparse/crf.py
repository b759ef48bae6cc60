"""The linear-chain CRF that the tagger is compiled from (Liang, Daumé and Klein 2008)."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pycrfsuite

from pydfs import _core
from pydfs._models.templates import TEMPLATE_FOLDER
from pydfs._train.job import Job
from pydfs._train.raw_text import conllu_rows, spread_evenly
from pydfs._train.treebank import Ids

TEMPLATES = TEMPLATE_FOLDER / "crf.txt"
_SENTENCES_AT_ONCE = 5000
_SETTINGS = {"c2": 0.1, "max_iterations": 80, "feature.possible_transitions": True}


class Crf:
    """A conditional random field that predicts coarse tags."""

    def __init__(self, classes: _core.Archive, corpus: _core.Corpus, sentences: Ids) -> None:
        self._classes = classes
        trainer = pycrfsuite.Trainer("lbfgs", _SETTINGS, verbose=False)
        tags = iter(coarse_tags(corpus, sentences))
        for words in self.features(corpus, sentences):
            sentence_tags = [next(tags) for _ in range(len(words))]
            if all(sentence_tags):
                trainer.append(words, sentence_tags)
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "crf")))
            self._model = Path(folder, "crf").read_bytes()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def features(self, corpus: _core.Corpus, sentences: Ids) -> Iterator[Any]:
        """Yield each sentence's features, from the core's templates, in CRFsuite's format."""
        lengths = corpus.counts()[sentences, 0]
        sample = _core.Sample(corpus, sentences.tolist(), False)
        numbers = sample.word_features(self._classes, TEMPLATES.read_text("utf-8"))
        rows = numbers.reshape(lengths.sum(), -1)
        for end, length in zip(lengths.cumsum(), lengths, strict=True):
            words = rows[end - length : end]
            yield pycrfsuite.ItemSequence([row.tobytes().hex(" ", 4).split() for row in words])

    def tag(self, features: Any) -> list[str]:
        tags: list[str] = self._tagger.tag(features)
        return tags


def coarse_tags(corpus: _core.Corpus, sentences: Ids) -> list[str]:
    """Return each word's UPOS, or its XPOS if it has no UPOS."""
    names = [tag.lstrip("\t").partition("\t")[0] * (tag[:2] != "\t\t") for tag in corpus.tags()]
    return [names[tag] for tag in _core.Sample(corpus, sentences.tolist(), False).tag_ids()]


def add_crf_labelled(job: Job, crf: Crf, raw: _core.Corpus, words: int) -> Ids:
    """Label some of the raw text, add it to the treebank's corpus, and return its sentences."""
    chosen, forms = spread_evenly(raw.counts()[:, 0], words), raw.forms()

    def label(sentences: Ids) -> bytes:
        tags = (tag for features in crf.features(raw, sentences) for tag in crf.tag(features))
        # No treebank has these FEATS, so the sentence teaches coarse tags alone.
        rows = conllu_rows(raw, forms, sentences, (f"{tag}\t_\t?" for tag in tags))
        job.progress.advance(len(sentences))
        return rows

    parts = (
        chosen[at : at + _SENTENCES_AT_ONCE] for at in range(0, len(chosen), _SENTENCES_AT_ONCE)
    )
    with job.progress.phase("Tagging raw text", len(chosen), "sentences"):
        return job.treebank.add(itertools.chain(map(label, parts), [b""]).__next__, "<raw text>")
