"""Give person, number, mood and tense to a lexicon's verb forms, from a table of endings.

The result only has to include the right analysis, since a tagger chooses among those that it has.
"""

import collections
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from language_build.lexicon_tags import Paradigms
from pydfs import InputError

_PERSONS = [f"Number={number}|Person={n}" for number in ("Sing", "Plur") for n in (1, 2, 3)]
_NO_FORM, _NO_ENDING, _CHANGED_STEM = "-", "0", "*"


class _Rule(NamedTuple):
    lemma_ending: str
    feats: str


class Conjugation:
    """``table`` is a language file's `lexicon.conjugation`, which docs/lemmas.md describes."""

    def __init__(self, table: Mapping[str, Sequence[str]], paradigms: Paradigms) -> None:
        self._verbs = {lemma: forms for (lemma, upos), forms in paradigms.items() if upos == "VERB"}
        self._rules: dict[str, list[_Rule]] = collections.defaultdict(list)  # by the form's ending
        for feats, rows in table.items():
            for row in rows:
                for ending, rule in _read_row(feats, row):
                    self._rules[ending].append(rule)

    def analyses(self, form: str, lemma: str) -> list[str]:
        """Return each FEATS that the form may have, as a finite form of this verb or of another."""
        found: set[str] = set()
        has_regular_stem = False
        # Long endings come first, so "hablaba" is not also read as "hablab" in the present tense.
        for at in range(len(form) + 1):
            stem, rules = form[:at], self._rules.get(form[at:], ())
            may_be_changed = rules and not has_regular_stem and self._is_stem(stem, form, lemma)
            for ending, feats in rules:
                if stem + ending in self._verbs:
                    found.add(feats)
                    has_regular_stem |= stem + ending == lemma
                elif may_be_changed and _takes_changed_stem(lemma, stem, ending, rules):
                    found.add(feats)
        return sorted(found)

    def _is_stem(self, stem: str, form: str, lemma: str) -> bool:
        """A changed stem, such as that of "tienes", must occur with another ending too."""
        others = (one for one in self._verbs[lemma] if one != form and one.startswith(stem))
        return len(stem) > 0 and any(one[len(stem) :] in self._rules for one in others)


def _takes_changed_stem(lemma: str, stem: str, ending: str, rules: Sequence[_Rule]) -> bool:
    if ending == _CHANGED_STEM:
        return all(stem + rule.lemma_ending != lemma for rule in rules)
    return lemma.endswith(ending)


def _read_row(feats: str, row: str) -> Iterator[tuple[str, _Rule]]:
    lemma_endings, _, endings = row.partition(":")
    cells = endings.split()
    if len(cells) not in (1, len(_PERSONS)):
        raise InputError(
            f"lexicon.conjugation: {row!r} must have the lemma's ending, a colon, "
            f"and then one ending or {len(_PERSONS)}"
        )
    for cell, person in zip(cells, _PERSONS if len(cells) > 1 else [""], strict=True):
        features = filter(None, f"{feats}|{person}|VerbForm=Fin".split("|"))
        in_order = "|".join(sorted(features, key=str.lower))
        for ending in cell.split("/") if cell != _NO_FORM else ():
            for lemma_ending in lemma_endings.split("/"):
                yield ending.replace(_NO_ENDING, ""), _Rule(lemma_ending, in_order)
