"""Score a model on a gold file from gold tags, from gold tokens and from raw text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from pydfs._base.sentence import Sentence
from pydfs._eval.scores import Scores, evaluate
from pydfs._parse.parser import Parser

_OPENS_PARAGRAPH = re.compile(r"^# *new(par|doc)\b", re.MULTILINE)


def evaluate_model(parser: Parser, gold: Sequence[Sentence], **how: Any) -> dict[str, Scores]:
    """``how`` has the keywords of `evaluate`."""
    parses: dict[str, Iterable[Sentence]] = {
        "gold_tags": parser.parse_all(gold),
        "gold_tokens": parser._with(retag=True).parse_all(gold),
        "raw_text": next(parser.pipe([raw_text_of(gold)])),
    }
    return {name: evaluate(gold, parse, **how) for name, parse in parses.items()}


def raw_text_of(sentences: Sequence[Sentence]) -> str:
    """Join their texts, with a blank line where the file marks a new paragraph or document."""
    gaps = ("\n\n" if _OPENS_PARAGRAPH.search(one.to_conllu()) else " " for one in sentences)
    return "".join(gap + one.text for gap, one in zip(gaps, sentences, strict=True)).lstrip()
