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
    paths = (data / "raw-text" / "languages").glob("*.txt*")
    files = {path.name.partition(".")[0]: [path] for path in paths}
    files["en"] = raw_files(data, "raw-text/*.txt")
    rows = ("\t".join([code, *_commonest(files[code])]) + "\n" for code in sorted(files))
    PROFILES.write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
