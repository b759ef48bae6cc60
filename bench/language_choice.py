"""How well `-m auto` chooses: for single sentences, for English prose, and for foreign pages.

usage: python bench/language_choice.py DATA [dev|test], with the data folder of docs/languages.md
"""

import collections
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tables import print_table

import pydfs
from pydfs import _core
from pydfs._io.input import open_input
from pydfs._models.languages import load_language
from pydfs._models.registry import shipped_codes
from pydfs._parse.language_choice import default_codes, identifier

_PAGE_CHARACTERS = 1500


def _sentences(data: Path, treebank: str, part: str) -> list[str]:
    paths = [*data.glob(f"ud/{treebank}/{part}.conllu*")]
    paths = paths or [*data.glob(f"treebanks/{treebank}/{part}.conllu*")]
    return [sentence.text for path in paths for sentence in pydfs.read_conllu(path)]


def _records(texts: dict[str, list[str]]) -> None:
    """Judge each sentence alone."""
    codes = default_codes()
    chooser = _core.LanguageChooser(identifier(), codes)
    rows, right_in_all = [], 0
    for code in codes:
        found = collections.Counter(chooser.identify(text)[0] for text in texts[code])
        right = sum(found.pop(one, 0) for one in (("hr", "sr") if code in ("hr", "sr") else [code]))
        errors = ", ".join(f"{other} {count}" for other, count in found.most_common(4))
        rows.append((code, len(texts[code]), 100 * right / max(len(texts[code]), 1), errors))
        right_in_all += right
    total = sum(len(texts[code]) for code in codes)
    rows.append((f"All {len(codes)}", total, 100 * right_in_all / total, ""))
    print_table(["Language", "Sentences", "Right, %", "Commonest errors"], rows)


def _pages(texts: Sequence[str]) -> Iterator[str]:
    page = ""
    for text in texts:
        if len(page := f"{page}{text} ") >= _PAGE_CHARACTERS:
            yield page
            page = ""


def _refusals(data: Path, part: str) -> None:
    chooser = _core.LanguageChooser(identifier(), default_codes())
    counts: collections.Counter[tuple[bool, bool]] = collections.Counter()
    for folder in sorted(data.glob("ud/*_*")):
        code = folder.name.partition("_")[0]
        for page in _pages(_sentences(data, folder.name, part)):
            counts[code in shipped_codes(), chooser.identify(page)[0] not in shipped_codes()] += 1
    rows = (
        (title, counts[is_shipped, True] + counts[is_shipped, False], counts[is_shipped, True])
        for title, is_shipped in (("In a shipped language", True), ("In another", False))
    )
    print_table(["Pages", "Number", "Refused"], rows)


def _english_prose(data: Path) -> None:
    """Each line is a paragraph. Only the choice of language matters, so the parser is hasty."""
    parser, rows = pydfs.load(max_loss=100), []
    for path in sorted(data.glob("raw-text/*.txt*")):
        with open_input(path) as read:
            text = b"".join(iter(read, b"")).decode().replace("\n", "\n\n")
        words = _core.words_by_language([parser(text)._columns])
        rows.append((path.name, sum(words.values()), sum(words.values()) - words["en"]))
    rows.append(("All", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    print_table(["English text", "Words", "Sent elsewhere"], rows)


def main(data: Path, part: str) -> None:
    treebanks = {code: load_language(code).data.treebank for code in default_codes()}
    _records({code: _sentences(data, name, part) for code, name in treebanks.items()})
    _refusals(data, part)
    _english_prose(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "test")
