"""Find a sentence's noun chunks and named entities, and recover their text."""

import re
from collections.abc import Iterator, Sequence

from pydfs._base.word import Span, Word, misc_value

Multiword = tuple[int, int, str, str]  # the IDs of its first and last words, its form and MISC

_NOMINALS = ("NOUN", "PROPN", "PRON")
_INSIDE_CHUNKS = re.compile(r"(det|amod|nummod|compound|flat|clf)(:.*)?|nmod:(poss|desc)")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|[strnp\\])")
_ESCAPED = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}


def noun_chunk_ranges(
    tags: Sequence[str], labels: Sequence[str], heads: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Yield each nominal with its modifiers and flat dependents, without preposition or clause.

    Each head is an index into the same lists, or -1 for the root.
    """
    inside = [bool(_INSIDE_CHUNKS.fullmatch(label)) for label in labels]
    children: list[list[int]] = [[] for _ in heads]
    left_edges = list(range(len(heads)))
    for word, head in enumerate(heads):
        if 0 <= head < len(heads):
            children[head].append(word)
            if word < head:
                left_edges[head] = min(left_edges[head], left_edges[word])
    done = 0
    for word, tag in enumerate(tags):
        if tag not in _NOMINALS or inside[word] or word < done:
            continue
        start, end = word, word + 1
        for child in children[word]:
            if child < word and inside[child]:
                start = min(start, left_edges[child])
            elif child > word and (
                labels[child].startswith("flat")
                or (tag == "NOUN" and inside[child] and left_edges[child] == end)
            ):
                end = child + 1
        yield max(start, done), end
        done = end


def entity_ranges(tags: Sequence[str | None]) -> Iterator[tuple[int, int, str]]:
    """Decode IOB2 tags. An I- tag that continues no entity starts a new one."""
    start, open_label = 0, ""
    for at, tag in enumerate([*tags, None]):
        mark, _, label = (tag or "").partition("-")
        if mark == "I" and label == open_label:
            continue
        if open_label:
            yield start, at, open_label
        start, open_label = at, label


def _unescape(value: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1]) or chr(int(found[1][1:], 16)), value)


def _as_written(word: Word) -> str:
    """A word of Chinese or Japanese may have had a line break inside."""
    written = misc_value(word.misc, "SpacesInToken")
    return word.form if written is None else _unescape(written)


def _gap_after(misc: str | None) -> str:
    if (spaces := misc_value(misc, "SpacesAfter")) is not None:
        return _unescape(spaces)
    return "" if misc_value(misc, "SpaceAfter") == "No" else " "


class Spelling:
    """The characters and spaces that each word contributes to its sentence's text."""

    def __init__(self, words: Sequence[Word], multiwords: Sequence[Multiword]) -> None:
        self._words = words
        self._letters = list(map(_as_written, words))
        self._gaps = [_gap_after(word.misc) for word in words]
        self._starts = [word.start_char for word in words]
        self._token_starts = list(range(len(words)))
        for first, last, form, misc in multiwords:
            parts, others = slice(first - 1, last), last - first
            self._gaps[parts] = [""] * others + [_gap_after(misc)]
            if "".join(self._letters[parts]) != form:  # Then each word stands for the whole token.
                self._letters[parts] = [form] + [""] * others
                self._token_starts[parts] = [first - 1] * (others + 1)
            for at in range(first, last):
                if (start := self._starts[at - 1]) is not None:
                    self._starts[at] = start + len(self._letters[at - 1])

    def span(self, start: int, end: int, label: str) -> Span:
        first, last = self._token_starts[start], self._token_starts[end - 1]
        text = "".join(self._letters[at] + self._gaps[at] for at in range(first, last))
        text += self._letters[last]
        end_char = self._starts[last]
        if end_char is not None:
            end_char += len(self._letters[last])
        return Span(text, label, tuple(self._words[start:end]), self._starts[first], end_char)
