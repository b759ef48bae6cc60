"""Give parts of speech to a lexicon that lists only forms and lemmas.

A lemma's endings give its part of speech away: only a Spanish verb has a form in -aste. The lemmas
that the treebank also has are the training data.
"""

import collections
import itertools
from collections.abc import Iterable, Mapping, Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from pydfs import InputError, Sentence

Paradigms = dict[tuple[str, str], set[str]]  # The forms of each lemma and UPOS.

_OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
# A word of one of these closed classes may get any other tag of its group.
_INFLECTED_CLOSED_CLASSES = ({"PRON", "DET"}, {"NUM"})
_LIKELY = 0.5
_MIN_SHARE = 0.1


def tag_paradigms(untagged: Mapping[str, set[str]], gold: Sequence[Sentence]) -> Paradigms:
    """``untagged`` has each lemma's forms. Names and uninflected words are left to the treebank."""
    return _open_paradigms(untagged, gold) | _closed_paradigms(untagged, gold)


def _closed_paradigms(untagged: Mapping[str, set[str]], gold: Iterable[Sentence]) -> Paradigms:
    """A small treebank has most pronouns and numerals, but far from all their forms."""
    uses: dict[str, collections.Counter[str | None]] = collections.defaultdict(collections.Counter)
    for word in itertools.chain.from_iterable(gold):
        if word.lemma and word.lemma in untagged:
            uses[word.lemma][word.upos] += 1
    return {
        (lemma, upos): set(untagged[lemma])
        for lemma, tags in uses.items()
        for group in _INFLECTED_CLOSED_CLASSES
        if sum(tags[upos] for upos in group) >= _MIN_SHARE * tags.total()
        for upos in sorted(group)
    }


def _open_paradigms(untagged: Mapping[str, set[str]], gold: Iterable[Sentence]) -> Paradigms:
    tags = _tags_of_lemmas(untagged, gold)
    # One lemma may be two words, such as Spanish "poder". Each form goes with the likelier.
    usual: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    for lemma, forms in untagged.items():
        if len(tags[lemma]) == 1:
            for form in forms:
                usual[_change(form, lemma)][tags[lemma][0]] += 1
    paradigms: Paradigms = collections.defaultdict(set)
    for lemma, forms in untagged.items():
        if len(tags[lemma]) == 1:
            paradigms[lemma, tags[lemma][0]] = forms
            continue
        for form in forms:
            counts = usual[_change(form, lemma)]
            most = max((counts[upos] for upos in tags[lemma]), default=0)
            for upos in tags[lemma]:
                if form == lemma or counts[upos] >= _MIN_SHARE * most:
                    paradigms[lemma, upos].add(form)
    return {key: forms for key, forms in paradigms.items() if key[1] in _OPEN_CLASSES}


def _tags_of_lemmas(
    untagged: Mapping[str, set[str]], gold: Iterable[Sentence]
) -> dict[str, list[str]]:
    counts: dict[str, collections.Counter[str]] = collections.defaultdict(collections.Counter)
    words = [word for sentence in gold for word in sentence]
    verbs = {word.lemma for word in words if word.upos == "VERB"}
    for word in words:
        if word.lemma and word.upos and word.lemma in untagged:
            # Some treebanks tag a participle as an adjective, and still give it its verb's lemma.
            is_participle = word.lemma in verbs or "VerbForm=Part" in (word.feats or "")
            is_participle &= word.upos == "ADJ" and word.form.lower() != word.lemma
            upos = "VERB" if word.upos == "AUX" or is_participle else word.upos
            counts[word.lemma][upos if upos in _OPEN_CLASSES else "other"] += 1
    known = {
        lemma: [upos for upos, count in tags.items() if count >= _MIN_SHARE * tags.total()]
        for lemma, tags in counts.items()
    }
    examples = [(lemma, upos) for lemma, tags in known.items() for upos in tags]
    if len({upos for _, upos in examples}) < 2:
        raise InputError("the treebank has too few of the lexicon's lemmas to tell their UPOS")
    vectorizer = TfidfVectorizer(analyzer=lambda lemma: _features(lemma, untagged[lemma]))
    classifier = LogisticRegression(C=10, max_iter=300)
    lemmas, labels = zip(*examples, strict=True)
    classifier.fit(vectorizer.fit_transform(lemmas), labels)
    rows = classifier.predict_proba(vectorizer.transform(untagged))
    classes, tags = classifier.classes_.tolist(), {}
    for lemma, row in zip(untagged, rows.tolist(), strict=True):
        best = max(row)
        likely = [upos for upos, p in zip(classes, row, strict=True) if p >= _LIKELY * best]
        tags[lemma] = sorted({*likely, *known.get(lemma, ())})
    return tags


def _change(form: str, lemma: str) -> str:
    shared = 0
    while shared < min(len(form), len(lemma)) and form[shared] == lemma[shared]:
        shared += 1
    return f"{lemma[shared:]}>{form[shared:]}"


def _features(lemma: str, forms: set[str]) -> Sequence[str]:
    changes = [_change(form, lemma) for form in forms]
    endings = [f"ends {lemma[-length:]}" for length in (1, 2, 3, 4)]
    shape = f"capital {lemma[0].isupper()}"
    return [*changes, *endings, shape, shape, f"forms {len(forms).bit_length()}"]
