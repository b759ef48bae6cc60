"""Cut the raw text into the sentences that the teacher will label."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from pydfs import Sentence, _core
from pydfs._io.conllu import read_stream
from pydfs._train.raw_text import spread_evenly, tokenized

_LONGEST = 80  # Longer ones are mostly lists, or sentences that were not split.
_COMMENT = re.compile(r"^#.*\n", re.MULTILINE)
_FORM = re.compile(r"^\d+\t([^\t]*)", re.MULTILINE)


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


def spread(sentences: Sequence[Sentence], words: int) -> list[Sentence]:
    """About this many words, from all over the text."""
    return [sentences[at] for at in spread_evenly(np.array([*map(len, sentences)]), words)]
