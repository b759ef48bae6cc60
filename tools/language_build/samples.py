"""Read gold sentences that a shipped model has not learned from."""

from collections.abc import Sequence, Sized
from pathlib import Path
from typing import TypeVar

from language_build import data
from pydfs import Sentence, Word, read_conllu
from pydfs._io.iob2 import read_iob2
from pydfs._models.languages import load_language

Words = TypeVar("Words", bound=Sized)


def read_trees(folder: Path, code: str, part: str) -> list[Sentence]:
    """``part`` is "dev" or "test". What the model learned from in dev is left out."""
    language = load_language(code)
    if part == "test" or not language.data.hold_out:
        return list(
            read_conllu(data.gold_file(folder, language, f"{language.data.treebank}/{part}"))
        )
    return data.split_gold(folder, language).dev


def read_entities(folder: Path, code: str, part: str) -> list[list[Word]]:
    """Return no sentences for a language whose model has no named entities."""
    paths = data.entity_files(folder, load_language(code), part)
    return [words for path in paths for words in read_iob2(path, None)]


def first_words(sentences: Sequence[Words], words: int | None) -> list[Words]:
    """Return the fewest sentences from the start that have that many words."""
    taken: list[Words] = []
    total = 0
    for sentence in sentences:
        if words is not None and total >= words:
            break
        taken.append(sentence)
        total += len(sentence)
    return taken
