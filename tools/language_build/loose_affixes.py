"""Copy gold sentences as people type them: with a space where the spelling has a non-joiner.

A Persian treebank writes می‌رسد as one word, but a fifth of real text has می رسد.
"""

import itertools
from collections.abc import Iterable, Iterator

from pydfs import Sentence, Word
from pydfs._base.word import misc_value
from pydfs._models.languages import DataRecipe

_NON_JOINER = "\u200c"


def with_loose_affixes(sentences: Iterable[Sentence], recipe: DataRecipe) -> Iterator[Sentence]:
    """Copy each sentence that has such an affix, unless it has multiword tokens or empty nodes."""
    for sentence in sentences:
        parts = [_parts(word, recipe) for word in sentence]
        if sum(map(len, parts)) > len(sentence) and _has_only_words(sentence):
            yield _renumbered(parts)


def _has_only_words(sentence: Sentence) -> bool:
    return sum(line[:1].isdigit() for line in sentence.to_conllu().split("\n")) == len(sentence)


def _parts(word: Word, recipe: DataRecipe) -> list[Word]:
    """The stem keeps the word's analysis. An affix is a particle below it, and has no id yet."""

    def affix(form: str, misc: str | None) -> Word:
        return Word(0, form, form, "PART", word.xpos and "PART", None, word.id, "dep", None, misc)

    prefix, _, stem = word.form.partition(_NON_JOINER)
    if stem and prefix in recipe.loose_prefixes.split():
        return [affix(prefix, None), word._replace(form=stem)]
    stem, _, suffix = word.form.rpartition(_NON_JOINER)
    if stem and suffix in recipe.loose_suffixes.split():
        return [word._replace(form=stem, misc=None), affix(suffix, word.misc)]
    return [word]


def _renumbered(parts: list[list[Word]]) -> Sentence:
    words = list(enumerate(itertools.chain.from_iterable(parts), 1))
    new_ids: dict[int | None, int] = {word.id: number for number, word in words}
    new_ids[0] = 0  # This is the root, and no longer an affix.
    text, rows = "", ""
    for number, word in words:
        touches_next = misc_value(word.misc, "SpaceAfter") == "No"
        text += word.form + ("" if touches_next else " ")
        misc = "SpaceAfter=No" if touches_next else None
        cells = word._replace(id=number, head=new_ids[word.head], deps=None, misc=misc)[:10]
        rows += "\t".join("_" if cell is None else str(cell) for cell in cells) + "\n"
    return Sentence(f"# text = {text.strip()}\n{rows}\n")
