"""Write the commonest words of each language, by which pydfs notices text in the wrong one.

usage: python tools/make_language_profiles.py DATA, the data folder of docs/languages.md
"""

import collections
import sys
from pathlib import Path

from language_build.data import raw_files

from pydfs._io.input import open_input
from pydfs._parse.language_check import PROFILES, units

_WORDS = 300
_BYTES = 1_500_000  # of each language


def _commonest(paths: list[Path]) -> list[str]:
    lines = []
    for path in paths:
        with open_input(path) as read:
            text = b"".join(iter(read, b""))[: _BYTES // len(paths)]
        lines += text.decode(errors="ignore").splitlines()
    counts = collections.Counter(word for line in lines for word in units(line))
    return [word for word, _ in counts.most_common(_WORDS)]


def main(data: Path) -> None:
    # Languages without a model are there too, so that they are not taken for a relative.
    files = (data / "raw-text" / "languages").glob("*.txt*")
    codes = sorted({"en", *(path.name.partition(".")[0] for path in files)})
    rows = ("\t".join([code, *_commonest(raw_files(data, code))]) + "\n" for code in codes)
    PROFILES.write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
