"""Write cpp/text/unicode_tables.inc from this Python's Unicode data.

The tables decide how forms are hashed, so another Unicode version needs a new model format.
"""

import itertools
import textwrap
import unicodedata
from pathlib import Path

OUTPUT = Path(__file__).parent.parent / "cpp" / "text" / "unicode_tables.inc"
TABLE_SIZE = 0x20000  # Past this, all that matters is ideographs, which are caseless letters.
# The values of CharClass in unicode.h, by general category or its first letter.
CLASSES = {"Ll": 1, "Lu": 2, "Lt": 2, "L": 3, "M": 3, "Nd": 4, "P": 5, "S": 6, "N": 6}


def char_class(code: int) -> int:
    category = unicodedata.category(chr(code))
    return CLASSES.get(category, CLASSES.get(category[0], 0))


def array(name: str, pairs: list[tuple[int, int]]) -> str:
    body = textwrap.fill(" ".join(f"{{{a},{b}}}," for a, b in pairs), 100)
    return f"constexpr uint32_t {name}[][2] = {{\n{body}\n}};\n"


def main() -> None:
    codes = range(TABLE_SIZE)
    runs = [(next(run), kind) for kind, run in itertools.groupby(codes, char_class)]
    lower = [(code, ord(chr(code).lower()[0])) for code in codes if chr(code).lower() != chr(code)]
    OUTPUT.write_text(
        f"// Made by tools/make_unicode_tables.py from Unicode {unicodedata.unidata_version}.\n"
        f"constexpr uint32_t kTableSize = {TABLE_SIZE};\n"
        + array("kClassRuns", runs)
        + array("kLowerCase", lower)
    )


if __name__ == "__main__":
    main()
