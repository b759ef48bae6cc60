"""Find the shipped model from which a student of a new treebank should start."""

from collections.abc import Sequence

from pydfs._base.sentence import Sentence
from pydfs._eval.scores import evaluate
from pydfs._models.registry import shipped_codes, shipped_path
from pydfs._parse.language_choice import LanguageCheck
from pydfs._parse.parser import load


def nearest_model(gold: Sequence[Sentence]) -> str:
    """Return the code of the model that parses these sentences best.

    Without the tags, LAS shows how alike the words are, and with them how alike the syntax is.
    """

    def las(code: str, retag: bool) -> float:
        parser = load(shipped_path(code), retag=retag)
        parser._language_check = LanguageCheck("")  # The text is meant to be in another language.
        return evaluate(gold, parser.parse_all(gold, threads=1)).las

    return max(shipped_codes(), key=lambda code: las(code, False) + las(code, True))
