"""The files that speed.py times."""

import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pydfs
from pydfs._io.input import open_input

LENGTHS = (40, 400)
_BYTES_IN_WORD = 6  # at most, in most English
_SAMPLE_WORDS, _EXCERPT_WORDS = 40_000, 2000
_SHARE_FOR_LENGTHS = 10
_TREE_COLUMNS = re.compile(r"^(\d+(?:\t[^\t\n]*){5})(?:\t[^\t\n]*){3}", re.MULTILINE)


def write_inputs(folder: Path, texts: Sequence[str], words: int) -> dict[str, int]:
    """Write `corpus`, `sample` and `excerpt` as .txt and .conllu, and return their sizes in words.

    The corpus repeats no paragraph, and has the model's own tags. Slow peers read the sample of it,
    and the teacher reads the excerpt.
    """
    paragraphs = _paragraphs(texts, words)
    parser = pydfs.load()
    sizes = {}
    for name, chosen in {
        "corpus": paragraphs,
        "sample": paragraphs[:: max(words // _SAMPLE_WORDS, 1)],
        "excerpt": paragraphs[:: max(words // _EXCERPT_WORDS, 1)],
    }.items():
        text = "\n\n".join(chosen)
        sizes[name] = _write(folder / name, text, parser(text))
    rows = re.findall(r"^\d+(\t.*)", (folder / "corpus.conllu").read_text("utf-8"), re.MULTILINE)
    for length in LENGTHS:
        _write_cut(folder / f"{length}.conllu", rows[: len(rows) // _SHARE_FOR_LENGTHS], length)
    (folder / "one.txt").write_text("We sold the boat.\n")
    return sizes


def _paragraphs(paths: Sequence[str], words: int) -> list[str]:
    """Lines from each file in turn."""
    files = []
    for path in paths:
        with open_input(path) as read:
            files.append(b"".join(iter(read, b"")).decode().split("\n"))
    lines = [line for turn in itertools.zip_longest(*files, fillvalue="") for line in turn]
    lines = list(dict.fromkeys(filter(str.strip, lines)))
    ends = itertools.accumulate(map(len, lines))
    return [line for line, end in zip(lines, ends, strict=True) if end <= words * _BYTES_IN_WORD]


def _write(stem: Path, text: str, sentences: Iterable[pydfs.Sentence]) -> int:
    stem.with_suffix(".txt").write_text(text, "utf-8")
    words = 0
    with stem.with_suffix(".conllu").open("w", encoding="utf-8") as file:
        for sentence in sentences:
            file.write(_TREE_COLUMNS.sub(r"\1\t_\t_\t_", sentence.to_conllu()))
            words += len(sentence)
    return words


def _write_cut(path: Path, rows: list[str], length: int) -> None:
    """The same words, in sentences of one length."""
    with path.open("w", encoding="utf-8") as file:
        for start in range(0, len(rows), length):
            numbered = enumerate(rows[start : start + length], 1)
            file.write("".join(f"{number}{row}\n" for number, row in numbered) + "\n")
