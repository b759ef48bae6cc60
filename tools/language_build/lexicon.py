"""Write a language's lexicon, in the format of `pydfs train --lexicon`, from its sources."""

import collections
import functools
import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import regex

from language_build.conjugation import Conjugation
from language_build.lexicon_sources import Material, read_source
from language_build.lexicon_tags import Paradigms, tag_paradigms
from pydfs import Sentence, read_conllu
from pydfs._io.lexicon import Entry
from pydfs._io.output import open_atomically
from pydfs._models.languages import Language

# These bound what the lexicon adds to a model. Each lemma takes four bytes, and each form that the
# dictionary's rules get wrong about as many.
_MAX_LEMMAS, _MAX_FORMS = 180_000, 1_500_000
# The rest of a larger paradigm, such as the cases of Russian participles, is long and regular.
_MAX_PARADIGM = 60
_USUAL_SHARE, _FEW_FORMS = 0.005, 4
# Python's own `\w` lacks combining marks, such as the vowel signs of Devanagari.
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:[-'’\u200c]\p{L}[\p{L}\p{M}]*)*")
_LEMMA = regex.compile(r"[\w'’+-]+")


def write_lexicon(language: Language, data: Path, work: Path) -> tuple[Path, ...]:
    """Return the file, if the language has sources. It is kept until its data or code change."""
    sources = language.lexicon.sources
    if not sources:
        return ()
    path, raw_text = work / "lexicon.tsv", (work / "raw.txt").read_text("utf-8")
    inputs = f"{language.lexicon}{raw_text}".encode() + (work / "train.conllu").read_bytes()
    for code in sorted(Path(__file__).parent.glob("*.py")):
        inputs += code.read_bytes()
    header = f"# {' '.join(sources)} {hashlib.sha256(inputs).hexdigest()[:16]}\n".encode()
    if path.exists() and path.read_bytes().startswith(header):
        return (path,)
    material = Material(data, list(read_conllu(work / "train.conllu")), raw_text.split("\n\n"))
    entries: Iterable[Entry] = (one for name in sources for one in read_source(name, material))
    if strip := language.lexicon.strip:
        entries = ((re.sub(strip, "", f), re.sub(strip, "", lemma), u) for f, lemma, u in entries)
    if preferences := language.lexicon.preferred_lemmas:
        entries = _with_preferred_lemmas(list(entries), preferences)
    paradigms = _paradigms_of(entries, material.gold)
    for pattern, replacement in language.lexicon.spellings.items():
        respell = functools.partial(re.compile(pattern).sub, replacement)
        for forms in paradigms.values():
            forms |= set(map(respell, forms))
    _override(paradigms, language.lexicon.words)
    uses = collections.Counter(_WORD.findall(raw_text.lower()))
    conjugation = Conjugation(language.lexicon.conjugation, paradigms)
    with open_atomically(path) as file:
        file.write(header)
        for form, lemma, upos in most_useful(paradigms, uses):
            # Features only correct the labels of the raw text, so other forms need none.
            is_used = upos == "VERB" and form.lower() in uses
            analyses = conjugation.analyses(form, lemma) if is_used else []
            rows = [f"\t{feats}" for feats in analyses] or [""]
            file.writelines(f"{form}\t{lemma}\t{upos}{row}\n".encode() for row in rows)
    return (path,)


def _with_preferred_lemmas(
    entries: Sequence[Entry], preferences: Mapping[str, str]
) -> Iterator[Entry]:
    """A source that covers two standards may file the forms that they share under the other's."""
    lemmas = {lemma for _, lemma, _ in entries}
    preferred = {
        lemma: respelled
        for lemma in lemmas
        for pattern, replacements in preferences.items()
        for replacement in replacements.split()
        if (respelled := re.sub(pattern, replacement, lemma)) != lemma and respelled in lemmas
    }
    return ((form, preferred.get(lemma, lemma), upos) for form, lemma, upos in entries)


def _paradigms_of(entries: Iterable[Entry], gold: Sequence[Sentence]) -> Paradigms:
    paradigms: Paradigms = collections.defaultdict(set)
    for form, lemma, upos in entries:
        if form.isalpha() or _WORD.fullmatch(form):
            paradigms[lemma, upos].add(form)
    untagged = {lemma: paradigms.pop((lemma, "")) for lemma, upos in list(paradigms) if not upos}
    if untagged:
        for key, forms in tag_paradigms(untagged, gold).items():
            paradigms[key] |= forms
    words = {key: forms for key, forms in paradigms.items() if _LEMMA.fullmatch(key[0])}
    return without_errors(words)


def _override(paradigms: Paradigms, words: Mapping[str, Mapping[str, str]]) -> None:
    for upos, lemmas in words.items():
        listed = {form for forms in lemmas.values() for form in forms.split()}
        for key in [key for key in paradigms if key[1] == upos]:
            paradigms[key] -= listed
            if key[0] in listed:
                del paradigms[key]
        for lemma, forms in lemmas.items():
            paradigms[lemma, upos] |= set(forms.split())


def without_errors(paradigms: Paradigms) -> Paradigms:
    """Drop or repair three kinds of entry that tables compiled by programs often have."""
    verbs = {lemma for lemma, upos in paradigms if upos == "VERB"}
    endings = collections.Counter(lemma[-2:] for lemma in verbs)
    # Where verbs share a few endings, a "verb" with a rare one is an inflected form of another.
    usual = {ending for ending, count in endings.items() if count >= _USUAL_SHARE * len(verbs)}
    has_few_endings = sum(endings[ending] for ending in usual) > 0.9 * len(verbs)
    cleaned: Paradigms = collections.defaultdict(set)
    for (lemma, upos), forms in paradigms.items():
        if "+" in lemma:  # An analyser's chains of morphemes have none of these errors.
            cleaned[lemma, upos] = forms
            continue
        is_odd = upos == "VERB" and has_few_endings and lemma[-2:] not in usual
        if is_odd and len(forms) < _FEW_FORMS:
            continue
        for form in forms:
            if upos == "NOUN" and len(form) + 3 <= len(lemma) and form[0] == lemma[0]:
                continue  # This is an abbreviation with its expansion.
            base = lemma
            if upos == "VERB" and form[0].lower() != lemma[0]:
                # The form may be filed under a derived verb, as "gegessen" is under "weiteressen".
                bases = (lemma[at:] for at in range(2, len(lemma) - 3) if lemma[:at] not in form)
                base = next((one for one in bases if one in verbs and one[:3] in form), lemma)
            cleaned[base, upos].add(form)
    return cleaned


def most_useful(paradigms: Paradigms, uses: collections.Counter[str]) -> Iterator[Entry]:
    """Keep every form in the raw text, and whole paradigms and then bare lemmas as far as they fit.

    Words that the raw text uses come first, then verbs, whose forms are the hardest to guess, and
    then short words, of which the long ones are compounds.
    """
    used = {key: {f for f in forms if f.lower() in uses} for key, forms in paradigms.items()}

    def rank(key: tuple[str, str]) -> tuple[int, bool, int, tuple[str, str]]:
        return -sum(uses[form.lower()] for form in used[key]), key[1] != "VERB", len(key[0]), key

    room = _MAX_FORMS - sum(map(len, used.values()))
    for number, key in enumerate(sorted(paradigms, key=rank)):
        lemma, upos = key
        forms = used[key]
        if number < _MAX_LEMMAS:
            shortest = sorted(paradigms[key], key=lambda form: (len(form), form))[:_MAX_PARADIGM]
            whole = forms.union(shortest)
            room -= len(whole) - len(forms)
            forms = whole if room >= 0 else forms
            if "+" not in lemma:  # A chain of morphemes is not itself a word.
                forms = forms | {lemma}
        yield from ((form, lemma, upos) for form in sorted(forms))
