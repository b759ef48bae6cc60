"""How often the note about the wrong language appears, on samples of each treebank's text.

usage: python bench/language_note.py DATA [dev|test], with the data folder of docs/languages.md
"""

import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pydfs
from pydfs._models.registry import language_name, shipped_codes
from pydfs._parse.language_check import other_language

_WORDS = 200
_RELATIVES = ({"nb", "sv"}, {"es", "pt"})


def _sentences(data: Path, code: str, part: str) -> Iterator[tuple[str, int]]:
    found = sorted(data.glob(f"ud/{code}_*/{part}.conllu*"))
    for path in found or data.glob(f"treebanks/{code}_*/{part}.conllu*"):
        for sentence in pydfs.read_conllu(path):
            if text := re.search("^# text = (.*)", sentence.to_conllu(), re.MULTILINE):
                yield text[1], len(sentence)


def _samples(sentences: list[tuple[str, int]]) -> Iterator[str]:
    texts, words = [], 0
    for text, length in sentences:
        texts.append(text)
        if (words := words + length) >= _WORDS:
            yield " ".join(texts)
            texts, words = [], 0


def main(data: Path, part: str) -> None:
    print("| Text | Samples | Other models: note | and right name | Close relative: note", end="")
    print(" | Own model: notes | on single sentences |\n| --- |" + " ---: |" * 6)
    seconds, calls = 0.0, 0
    codes = shipped_codes()
    for code in codes:
        sentences = list(_sentences(data, code, part))
        samples = list(_samples(sentences))
        start = time.process_time()
        found = {model: [other_language(model, text) for text in samples] for model in codes}
        seconds, calls = seconds + time.process_time() - start, calls + len(codes) * len(samples)
        own = sum(map(bool, found.pop(code)))
        near = [x for model in list(found) if {model, code} in _RELATIVES for x in found.pop(model)]
        far = [x for answers in found.values() for x in answers]
        alone = sum(bool(other_language(code, text)) for text, _ in sentences)
        cells = (
            *(language_name(code), len(samples), f"{sum(map(bool, far)) / len(far):.1%}"),
            f"{far.count(code) / len(far):.1%}",
            f"{sum(map(bool, near)) / len(near):.1%}" if near else "",
            *(own, f"{alone} of {len(sentences):,}"),
        )
        print("|", " | ".join(map(str, cells)), "|")
    print(f"\nA sample takes {1e3 * seconds / calls:.2f} ms.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "test")
