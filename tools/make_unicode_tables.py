"""Write the tables cpp/text/unicode_*.inc from this Python's Unicode data.

The tables decide how forms are hashed, so another Unicode version needs a new model format.
"""

import itertools
import textwrap
import unicodedata
from collections.abc import Sequence
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "cpp" / "text"
TABLE_SIZE = 0x20000  # Past this, all that matters is ideographs, which are caseless letters.
# The values of CharClass in unicode.h, by general category or its first letter.
SPACE, SYMBOL, MARK = 0, 6, 7
CLASSES = {"Z": 0, "Cc": 0, "Ll": 1, "Lu": 2, "Lt": 2, "L": 3, "Nd": 4, "P": 5, "M": 7, "Cf": 7}
INVISIBLE_SPACES = {0x200B, 0xFEFF}
SKIN_TONES, HANGUL_TAILS = range(0x1F3FB, 0x1F400), range(0x1160, 0x1200)
# Treebanks mostly have plain quotes, and texts mostly typographic ones.
QUOTES = dict.fromkeys("‘’‚ʼ", "'") | dict.fromkeys("“”„", '"')
# Kangxi radicals, and everything from the compatibility ideographs to the mathematical alphabets.
COMPATIBILITY_BLOCKS = (range(0x2F00, 0x2FE0), range(0xF900, 0x1D800))
HYPHENS_AND_SPACES = {0x2010: "-", 0x2011: "-", 0xA0: " ", 0x2009: " ", 0x202F: " "}
MAX_REPLACEMENT = 3


def char_class(code: int) -> int:
    if code in INVISIBLE_SPACES:
        return SPACE
    if code in SKIN_TONES or code in HANGUL_TAILS:
        return MARK
    category = unicodedata.category(chr(code))
    return CLASSES.get(category, CLASSES.get(category[0], SYMBOL))


def folded(char: str) -> int:
    """What features see in place of the character; 0 if nothing."""
    return 0 if unicodedata.category(char) == "Cf" else ord(QUOTES.get(char, char).lower()[0])


def compositions() -> list[tuple[int, ...]]:
    """A lower-case letter, a mark, and the one character that stands for both."""
    found = []
    for char in map(chr, range(0x10000)):
        parts = unicodedata.decomposition(char).split()
        if len(parts) == 2 and parts[0][0] != "<" and char == char.lower():
            letter, mark = (int(part, 16) for part in parts)
            if unicodedata.normalize("NFC", chr(letter) + chr(mark)) == char:
                found.append((letter, mark, ord(char)))
    return sorted(found)


def compatibility_forms() -> list[tuple[int, ...]]:
    """A character that differs from others only in how it is drawn, and those others."""
    found = dict(HYPHENS_AND_SPACES)
    for code in itertools.chain(*COMPATIBILITY_BLOCKS):
        plain = unicodedata.normalize("NFKC", chr(code))
        is_variant = plain != unicodedata.normalize("NFC", chr(code)) or code < 0xFB00
        if is_variant and plain != chr(code) and len(plain) <= MAX_REPLACEMENT and " " not in plain:
            found[code] = plain
    padded = {code: plain.ljust(MAX_REPLACEMENT, "\0") for code, plain in found.items()}
    return sorted((code, *map(ord, plain)) for code, plain in padded.items())


def array(name: str, rows: Sequence[tuple[int, ...]]) -> str:
    body = textwrap.fill(" ".join("{" + ",".join(map(str, row)) + "}," for row in rows), 100)
    return f"constexpr uint32_t {name}[][{len(rows[0])}] = {{\n{body}\n}};\n"


def main() -> None:
    codes = range(TABLE_SIZE)
    runs = [(next(run), kind) for kind, run in itertools.groupby(codes, char_class)]
    lower = [(code, folded(chr(code))) for code in codes if folded(chr(code)) != code]
    origin = (
        f"// Made by tools/make_unicode_tables.py from Unicode {unicodedata.unidata_version}.\n"
    )
    (FOLDER / "unicode_compatibility.inc").write_text(
        origin + array("kCompatibilityForms", compatibility_forms())
    )
    (FOLDER / "unicode_tables.inc").write_text(
        origin
        + f"constexpr uint32_t kTableSize = {TABLE_SIZE};\n"
        + array("kClassRuns", runs)
        + array("kLowerCase", lower)
        + array("kCompositions", compositions())
    )


if __name__ == "__main__":
    main()
