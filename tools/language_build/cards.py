"""Complete a built model's card from its language file."""

import dataclasses
from collections.abc import Iterable, Iterator
from pathlib import Path

import pydfs
from pydfs._eval.conditions import raw_text_of
from pydfs._models.archives import with_card
from pydfs._models.card import Credit, read_card
from pydfs._models.languages import Language, load_language


def complete_card(
    model: pydfs.Parser, language: Language, test: Path | None, others: Iterable[Credit]
) -> pydfs.Parser:
    """Add the licence, credits and weak spots, and the model's LAS on the ``test`` file.

    ``others`` are credits that the language file may lack, such as the teacher's.
    """
    las = None
    segmenter_credits = language.segmenter.credits if language.segmenter else ()
    own = [*credits_of(language), *segmenter_credits]
    sources = {credit.source for credit in own}
    if test is not None:
        gold = list(pydfs.read_conllu(test))
        las = round(pydfs.evaluate(gold, model(raw_text_of(gold))).las, 2)
    card = dataclasses.replace(
        read_card(model._archive),
        credit=None,
        notes=None,
        licence=licence_of(language),
        credits=[*own, *(one for one in dict.fromkeys(others) if one.source not in sources)],
        licence_notes=language.card.licence_note or None,
        weak_spots=language.card.weak_spots or None,
        test_las=las,
        published_las=language.card.published_las,
    )
    return pydfs.Parser(with_card(model._archive, card))


def licence_of(language: Language) -> str:
    return " and ".join(filter(None, [language.licence, language.lexicon.licence]))


def credits_of(language: Language) -> list[Credit]:
    data = language.data
    credits = list(_treebank_credits("Treebanks", language, (data.treebank, *data.extra)))
    ancestor = language
    while ancestor.student.start:
        ancestor = load_language(ancestor.student.start)
        for credit in _treebank_credits("First weights", ancestor, [ancestor.data.treebank]):
            source = f"those of the {ancestor.name} model, from {credit.source}"
            credits.append(dataclasses.replace(credit, source=source))
    return [*credits, *language.lexicon.credits, *language.credits]


def _treebank_credits(role: str, language: Language, parts: Iterable[str]) -> Iterator[Credit]:
    return (treebank.credit(role) for treebank in dict.fromkeys(map(language.treebank, parts)))
