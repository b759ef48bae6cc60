"""Build the language identifier. docs/languages.md describes the data folder and the method."""

import argparse
import dataclasses
import logging
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from language_build import identifier_training
from language_build.data import read_raw_lines
from language_build.running import run_build
from language_build.scripts import in_other_alphabet
from language_build.teacher_data import RECIPE, TeacherRecipe

from pydfs import InputError, read_conllu
from pydfs._io.output import open_atomically
from pydfs._models.archives import as_archive
from pydfs._models.languages import load_language, read_recipe
from pydfs._models.registry import IDENTIFIER

_MAX_RAW_CHARACTERS = 6_000_000  # of each language
_TREEBANK_COPIES = 4  # Treebanks have most of the informal text.
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class IdentifierRecipe:
    languages: dict[str, tuple[str, ...]]
    two_alphabets: tuple[str, ...] = ()


def _raw_lines(data: Path, code: str) -> Iterator[str]:
    folder = data / "raw-text"
    paths = [*folder.glob(f"languages/{code}.txt*"), *folder.glob(f"languages/{code}-*.txt*")]
    lines = read_raw_lines(sorted(folder.glob("*.txt*") if code == "en" else paths))
    random.Random(0).shuffle(lines)
    characters = 0
    for line in map(bytes.decode, lines):
        if (characters := characters + len(line)) > _MAX_RAW_CHARACTERS:
            break
        yield line


def _news_lines(data: Path, codes: Sequence[str]) -> Iterator[str]:
    """A file is called, for example, newstest2019-ref.por-BR.txt."""
    for path in sorted(data.glob("ntrex/*/newstest2019-*.txt")):
        if path.name.split(".")[1].partition("-")[0] in codes:
            yield from path.read_text("utf-8").splitlines()


def _treebank_lines(data: Path, code: str, teacher: TeacherRecipe) -> Iterator[str]:
    for name in teacher.budgets:
        if name.startswith(f"{code}_"):
            for path in (data / teacher.treebank(name).folder / name).glob("train.conllu*"):
                yield from (sentence.text for sentence in read_conllu(path))


def _build(options: argparse.Namespace) -> None:
    recipe = read_recipe(options.recipe, IdentifierRecipe)
    languages, teacher = recipe.languages, read_recipe(RECIPE, TeacherRecipe)
    texts = {}
    for code, (name, *others) in languages.items():
        lines = [*_raw_lines(options.data, code), *_news_lines(options.data, [code, *others])]
        lines += list(_treebank_lines(options.data, code, teacher)) * _TREEBANK_COPIES
        if not lines:
            raise InputError(f"{options.data}: no text in {name}; see docs/languages.md")
        if code in recipe.two_alphabets:
            lines += in_other_alphabet(lines, load_language(code).tokenizer.script)
        texts[code] = identifier_training.encode(lines, 2 if code in recipe.two_alphabets else 1)
        _log.info("%s has %d words", name, len(texts[code].words))
    arrays = identifier_training.train(texts, options.steps)
    table = "".join("\t".join([code, *names]) + "\n" for code, names in languages.items())
    with open_atomically(options.output) as file:
        file.write(as_archive({**arrays, "identifier.languages": table.encode()}).to_bytes())


def main(arguments: Sequence[str] | None = None) -> int:
    cli = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = cli.add_argument
    add("--data", type=Path, required=True, help="Folder of raw text, treebanks and NTREX.")
    add("-o", "--output", type=Path, default=IDENTIFIER, help="File to write.")
    add("--recipe", type=Path, default=RECIPE.with_name("identifier.toml"), help="The languages.")
    add("--steps", type=int, default=10000, help="Number of training steps (default: %(default)s).")
    options = cli.parse_args(arguments)
    return run_build(lambda: _build(options), threads=1)


if __name__ == "__main__":
    sys.exit(main())
