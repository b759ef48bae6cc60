"""Let a lexicon correct a teacher's features, before a student learns from them.

A treebank of news may have no second person or imperative at all, and then neither has its teacher.
"""

import collections
import functools
from collections.abc import Iterable, Sequence

from pydfs._base.word import Word
from pydfs._io.lexicon import Inflection
from pydfs._teacher.vocabulary import Tag, Words, tag_of

Features = dict[str, str]


class FeatureCorrector:
    """Gives a word the nearest of its analyses, if its features contradict them all.

    A pronoun subject chooses among analyses that differ only in person. A word with another
    VerbForm than its analyses is left alone, so a lexicon of finite forms says nothing about
    participles. The treebank's own analysis of a form always counts as one.
    """

    def __init__(self, inflections: Iterable[Inflection], gold: Iterable[Words]) -> None:
        self._analyses: dict[tuple[str, str], list[str]] = collections.defaultdict(list)
        self._names: dict[str, set[str]] = collections.defaultdict(set)  # by word class
        for form, upos, feats in inflections:
            self._analyses[form.lower(), _word_class(upos)].append(feats)
            self._names[_word_class(upos)].update(_features(feats))
        words = [word for sentence in gold for word in sentence]
        self._attested = {(word.form.lower(), word.feats or "") for word in words}
        self._counts = collections.Counter(map(tag_of, words))
        # For each UPOS and XPOS, the most frequent first, the values that each feature has.
        self._values: dict[str, dict[str, dict[str, set[str]]]] = collections.defaultdict(dict)
        for (upos, xpos, feats), _ in self._counts.most_common():
            seen = self._values[upos].setdefault(xpos, collections.defaultdict(set))
            for name, value in _features(feats).items():
                seen[name].add(value)
        self._nearest = functools.cache(self._find_nearest)

    def __call__(self, words: Words) -> list[Word]:
        persons = {
            word.head: _features(word.feats or "").get("Person")
            for word in words
            if word.upos == "PRON" and (word.deprel or "").startswith("nsubj")
        }
        corrected = []
        for word in words:
            form, tag = word.form.lower(), tag_of(word)
            if word.feats and (analyses := self._analyses.get((form, _word_class(tag[0])))):
                is_auxiliary = (word.deprel or "").startswith(("aux", "cop"))
                person = persons.get(word.head if is_auxiliary else word.id)
                own = [word.feats] if (form, word.feats) in self._attested else []
                _, xpos, feats = self._nearest(tag, (*analyses, *own), person)
                word = word._replace(xpos=xpos or None, feats=feats)
            corrected.append(word)
        return corrected

    def _find_nearest(self, tag: Tag, analyses: Sequence[str], person: str | None) -> Tag:
        """``person`` is that of the word's subject, if this is a pronoun."""
        upos, xpos, feats = tag
        own, names = _features(feats), self._names[_word_class(upos)]
        rivals = [a for a in map(_features, analyses) if a.get("VerbForm") == own.get("VerbForm")]
        kept = {name: own[name] for name in own.keys() - names}

        def retagged(analysis: Features) -> Tag:
            return upos, self._xpos(upos, xpos, analysis), _feats(kept | analysis)

        def cost(analysis: Features) -> tuple[int, int]:
            # A tagger is wrong about person most often, so that is the cheapest to change.
            changes = (name for name in names if own.get(name) != analysis.get(name))
            total = sum(1 if name == "Person" else 2 for name in changes)
            return total, -self._counts[retagged(analysis)]

        if rivals and all(_conflict(own, one) for one in rivals):
            own = min(rivals, key=cost)
            tag = retagged(own)
        if person and own.get("Person", person) != person:
            agreeing = (one for one in rivals if not _conflict(own | {"Person": person}, one))
            return next(map(retagged, agreeing), tag)
        return tag

    def _xpos(self, upos: str, old: str, wanted: Features) -> str:
        """Return the old XPOS if it fits, or else the most frequent that does, or else none."""

        def fits(seen: dict[str, set[str]]) -> bool:
            # An XPOS with two persons can have the third, but imperatives often have their own.
            return all(
                value in seen[name] or (name != "Mood" and len(seen[name]) > 1)
                for name, value in wanted.items()
            )

        fitting = [xpos for xpos, seen in self._values[upos].items() if fits(seen)]
        return old if old in fitting else next(iter(fitting), "")


def _word_class(upos: str) -> str:
    """Auxiliaries inflect as verbs do, and lexicons seldom tell them apart."""
    return "VERB" if upos == "AUX" else upos


def _features(feats: str) -> Features:
    return {name: value for name, _, value in (f.partition("=") for f in feats.split("|") if f)}


def _feats(features: Features) -> str:
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower))


def _conflict(first: Features, second: Features) -> bool:
    return any(first[name] != second[name] for name in first.keys() & second.keys())
