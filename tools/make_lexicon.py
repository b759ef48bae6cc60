"""Write a file for `pydfs train --lexicon` from WordNet's lemmas and irregular forms.

WordNet 3.0 is copyright 2006 by Princeton University. Its licence allows any use, with credit.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}


def wordnet_entries(folder: Path) -> Iterator[tuple[str, str, str]]:
    for name, upos in TAGS.items():
        for line in (folder / f"index.{name}").read_text("utf-8").splitlines():
            lemma = line.partition(" ")[0]
            if lemma.isalpha():
                yield lemma, lemma, upos
        for line in (folder / f"{name}.exc").read_text("utf-8").splitlines():
            form, *lemmas = line.split()
            if form.isalpha():
                yield from ((form, lemma, upos) for lemma in lemmas if lemma.isalpha())


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("wordnet", type=Path, help="WordNet's folder, such as /usr/share/wordnet.")
    folder = cli.parse_args().wordnet
    try:
        entries = list(wordnet_entries(folder))
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}; is this WordNet's folder?")
    sys.stdout.writelines("\t".join(entry) + "\n" for entry in entries)


if __name__ == "__main__":
    main()
