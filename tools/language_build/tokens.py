"""Cut the raw text into the sentences that the teacher will label."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from pydfs import Sentence, _core
from pydfs._sentence import read_stream
from pydfs._templates import format_groups, load_groups
from pydfs._training.classes import learn_classes, no_classes
from pydfs._training.data import read_treebank
from pydfs._training.front_end import train_tokenizer
from pydfs._training.job import Job
from pydfs._training.progress import Progress
from pydfs._training.raw_text import read_raw_text, tokenized

_LONGEST = 80  # Longer ones are mostly lists, or sentences that were not split.
_COMMENT = re.compile(r"^#.*\n", re.MULTILINE)
_FORM = re.compile(r"^\d+\t([^\t]*)", re.MULTILINE)


def learn_tokenizer(train: Path, raw_text: Path) -> _core.Archive:
    treebank = read_treebank([train], None, True, None)
    job, templates = Job(treebank, 0, Progress(1)), format_groups(load_groups("default", 1))
    raw = read_raw_text(train_tokenizer(job, templates, no_classes()), [raw_text], None)
    classes = learn_classes([(treebank.corpus, treebank.train), (raw, np.arange(len(raw)))], 0)
    return train_tokenizer(job, templates, classes)


def split(tokenizer: _core.Archive, raw_text: Path) -> Iterator[Sentence]:
    blocks = tokenized(tokenizer, [raw_text], None)
    return read_stream(lambda: next(blocks, b""), str(raw_text))


def worth_labelling(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Without comments, repeats or very long sentences."""
    seen = set()
    for sentence in sentences:
        rows = _COMMENT.sub("", sentence.to_conllu())
        forms = _FORM.findall(rows)
        if 0 < len(forms) <= _LONGEST and (key := "\t".join(forms)) not in seen:
            seen.add(key)
            yield Sentence(rows)
