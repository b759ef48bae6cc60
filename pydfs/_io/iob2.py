"""Spans of words as IOB2 tags. A word whose tag is known has `NE=TAG` in MISC, even if it is O."""

from collections.abc import Iterable, Iterator, Sequence

from pydfs._base.errors import InputError
from pydfs._base.word import Word
from pydfs._io.input import StrPath, open_input, source_name


def entity_tag(word: Word) -> str | None:
    return word.misc[3:] if word.misc and word.misc.startswith("NE=") else None


def tagged_word(number: int, form: str, tag: str) -> Word:
    """A word of which nothing else is known."""
    return Word(number, form, None, None, None, None, None, None, None, f"NE={tag}")


def read_iob2(path: StrPath, encoding: str | None) -> Iterator[list[Word]]:
    with open_input(path, encoding) as read:
        lines = b"".join(iter(read, b"")).decode().split("\n")
    words: list[Word] = []
    for number, line in enumerate([*lines, ""], 1):
        if not line.strip():
            if words:
                yield words
            words = []
        elif not line.startswith("#"):
            cells = line.rstrip().split("\t")
            if len(cells) < 3:
                raise InputError(f"{source_name(path)}:{number}: expected number, word and tag")
            words.append(tagged_word(len(words) + 1, cells[1], cells[2]))


def well_formed(tags: Iterable[str]) -> list[str]:
    """An I- tag that continues nothing becomes B-."""
    result = ["O"]
    for tag in tags:
        result.append(f"B{tag[1:]}" if tag[0] == "I" and tag[1:] != result[-1][1:] else tag)
    return result[1:]


def _spans(tags: Sequence[str]) -> set[tuple[int, int, str]]:
    starts = [at for at, tag in enumerate(tags) if tag[0] != "I"]
    ends = [*starts[1:], len(tags)]
    return {(at, end, tags[at]) for at, end in zip(starts, ends, strict=True) if tags[at] != "O"}


def entity_f1(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> float:
    """From each sentence's gold and predicted tags."""
    spans = [(_spans(well_formed(gold)), _spans(found)) for gold, found in pairs]
    right = sum(len(gold & found) for gold, found in spans)
    return 200 * right / max(sum(len(gold) + len(found) for gold, found in spans), 1)
