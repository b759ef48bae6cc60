"""Turn sentences into the rows of subwords that a pretrained encoder reads."""

import functools
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pydfs._base.errors import ModelError

_MAX_SUBWORDS = 8  # The rest of a long word, such as a URL, says nothing about its syntax.
_MAX_WINDOW = 256
_CACHED_FORMS = 500_000
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI")


class Rows(NamedTuple):
    """A long sentence takes one row for each of its overlapping windows."""

    subwords: list[list[int]]
    sentences: list[int]  # The sentence of each row.
    starts: list[int]  # Where each row's window starts in its sentence.
    # For each sentence, the place of each subword in the rows, padded and laid end to end.
    places: list[list[int]]


class Subwords:
    def __init__(self, name: str, tokenizer: Any, config: Any) -> None:
        self.tokenizer = tokenizer
        self.split = functools.lru_cache(_CACHED_FORMS)(subword_splitter(tokenizer))
        marked = tokenizer(" a")["input_ids"]
        bare = tokenizer(" a", add_special_tokens=False)["input_ids"]
        start = marked.index(bare[0])
        self.before, self.after = marked[:start], marked[start + len(bare) :]
        # RoBERTa and its relatives reserve two positions. T5 names no limit, and XLNet says -1.
        positions = (getattr(config, "max_position_embeddings", None) or 0) - 2
        special = len(self.before) + len(self.after)
        self.window = (min(positions, _MAX_WINDOW) if positions > 0 else _MAX_WINDOW) - special
        if self.window < 2:
            raise ModelError(f"{name}: the encoder reads too few subwords at once")

    def count(self, forms: Iterable[str]) -> int:
        return sum(len(self.split(form)) for form in forms)

    def lay_out(self, sentences: Sequence[list[int]]) -> Rows:
        width = len(self.before) + min(max(map(len, sentences)), self.window) + len(self.after)
        rows = Rows([], [], [], [])
        for number, subwords in enumerate(sentences):
            starts, owners = windows(len(subwords), self.window, range(len(subwords)))
            first = len(rows.subwords) * width + len(self.before)
            rows.places.append([first + n * width + at - starts[n] for at, n in enumerate(owners)])
            for start in starts:
                inside = subwords[start : start + self.window]
                rows.subwords.append(self.before + inside + self.after)
                rows.sentences.append(number)
                rows.starts.append(start)
        return rows


def _follows_space(letter: str) -> bool:
    """Whether a word that starts with this letter normally has a space before it."""
    return letter.isalnum() and not unicodedata.name(letter, "").startswith(_UNSPACED_SCRIPTS)


def windows(subwords: int, size: int, wanted: Sequence[int]) -> tuple[list[int], list[int]]:
    """Return where each window starts, and which gives each wanted subword the most context."""
    if subwords <= size:
        return [0], [0] * len(wanted)
    starts = [*range(0, subwords - size, size // 2), subwords - size]
    centres = np.array(starts) + (size - 1) / 2
    return starts, np.abs(np.subtract.outer(wanted, centres)).argmin(1).tolist()


def subword_splitter(tokenizer: Any) -> Callable[[str], list[int]]:
    spaces = set(tokenizer.convert_tokens_to_ids(list("▁Ġ"))) - {tokenizer.unk_token_id}

    def split(form: str) -> list[int]:
        ids: list[int] = tokenizer.encode(f" {form[:200]}", add_special_tokens=False)
        if len(ids) > 1 and ids[0] in spaces and not _follows_space(form[0]):
            del ids[0]
        return ids[:_MAX_SUBWORDS] or [tokenizer.unk_token_id or 0]

    return split
