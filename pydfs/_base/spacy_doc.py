"""Copy analyses onto spaCy's documents."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans

from pydfs._base.sentence import Sentence
from pydfs._base.spans import entity_ranges, noun_chunk_ranges
from pydfs._base.word import Word, misc_value

Chunks = Iterator[tuple[int, int, int]]

# spaCy's chunkers for these languages expect these labels, and not Universal Dependencies'.
_SPACY_LABELS = {
    "en": "acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj "
    "csubj csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass "
    "nummod oprd parataxis pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp",
    "de": "ac adc ag ams app avc cc cd cj cm cp cvc da dep dm ep ju mnr mo ng nk nmc oa oc og op "
    "par pd pg ph pm pnc punct rc re rs sb sbp svp uc vo",
}

if not Token.has_extension("deps"):
    Token.set_extension("deps", default=())


class AlignedSentence(NamedTuple):
    """A parsed sentence with the index of each word's spaCy token. Words may share a token."""

    tokens: Sequence[int]
    words: Sequence[Word]


def annotate(doc: Doc, sentences: Sequence[AlignedSentence], split_off: Mapping[int, int]) -> None:
    """Set lemmas, tags and trees.

    A token that holds no word is white space, or punctuation that ``split_off`` maps to its head.
    """
    heads: list[int | None] = [None] * len(doc)
    rows = [(token.text, "SPACE", "_SP", "", "dep") for token in doc]
    for sentence in sentences:
        for at, word in _representatives(sentence).items():
            heads[at] = sentence.tokens[word.head - 1] if word.head else at
            upos = word.upos if word.upos in UNIVERSAL_TAGS else "X" if word.upos else ""
            label = (word.deprel or "dep") if word.head else "ROOT"
            rows[at] = (
                word.lemma or word.form,
                upos or "",
                word.xpos or word.upos or "",
                word.feats or "",
                label,
            )
    for at, owner in split_off.items():
        heads[at] = owner
        rows[at] = (doc[at].text, "PUNCT", "PUNCT", "", "punct")
    # White space depends on the word before it, or on the first word at the start of the text.
    anchor = next((at for at, head in enumerate(heads) if head is not None), 0)
    strings, morphology = doc.vocab.strings, doc.vocab.morphology
    table: Any = np.empty((len(doc), 6), np.uint64)
    for at, (head, (lemma, upos, tag, feats, label)) in enumerate(zip(heads, rows, strict=True)):
        anchor = anchor if head is None else at
        offset = (anchor if head is None else head) - at
        analysis = morphology.add(feats if all("=" in item for item in feats.split("|")) else "")
        label = label if offset else "ROOT"
        table[at] = (
            strings.add(lemma),
            UNIVERSAL_TAGS[upos],
            strings.add(tag),
            analysis,
            strings.add(label),
            offset % 2**64,
        )
    doc.from_array(["LEMMA", "POS", "TAG", "MORPH", "DEP", "HEAD"], table)
    if supply_noun_chunks(doc.vocab):
        doc.noun_chunks_iterator = _universal_chunks  # type: ignore[attr-defined]


def add_enhanced_arcs(doc: Doc, sentences: Sequence[AlignedSentence]) -> None:
    """Set ``token._.deps`` to pairs of a head's index and a label. The root is its own head."""
    for sentence in sentences:
        for at, word in _representatives(sentence).items():
            arcs = (arc.split(":", 1) for arc in (word.deps or "").split("|") if arc)
            doc[at]._.deps = tuple(
                (at, "ROOT") if head == "0" else (sentence.tokens[int(head) - 1], label)
                for head, label in arcs
            )


def _representatives(sentence: AlignedSentence) -> dict[int, Word]:
    """Choose for each token the word whose tags and head it gets.

    That is the first word with its head outside the token, such as the preposition of a
    contraction. Should this make a cycle, it is the word nearest to the root, which cannot.
    """
    tokens, words = sentence
    if len(set(tokens)) == len(tokens):
        return dict(zip(tokens, words, strict=True))

    def choose(rank: Callable[[Word], Any]) -> dict[int, Word]:
        chosen: dict[int, Word] = {}
        for word in sorted(words, key=rank):
            if not word.head or tokens[word.head - 1] != tokens[word.id - 1]:
                chosen.setdefault(tokens[word.id - 1], word)
        return chosen

    chosen = choose(lambda word: (word.head != 0, word.upos == "PUNCT"))
    heads = {at: tokens[word.head - 1] if word.head else None for at, word in chosen.items()}
    if len(_depths(heads)) == len(heads):
        return chosen
    depths = _depths({word.id: word.head or None for word in words})
    return choose(lambda word: depths[word.id])


def _depths(heads: dict[int, int | None]) -> dict[int, int]:
    """Return the depth of each node that a root reaches. The head of a root is None."""
    children: dict[int | None, list[int]] = {}
    for node, head in heads.items():
        children.setdefault(head, []).append(node)
    reached = [(root, 0) for root in children.get(None, ())]
    for node, depth in reached:
        reached += ((child, depth + 1) for child in children.get(node, ()))
    return dict(reached)


def add_entities(doc: Doc, sentences: Sequence[AlignedSentence]) -> None:
    """Set the entities, and mark other tokens as outside. Earlier components' entities win."""
    found = [
        Span(doc, tokens[start], tokens[end - 1] + 1, label)
        for tokens, words in sentences
        for start, end, label in entity_ranges([misc_value(word.misc, "NE") for word in words])
    ]
    new = filter_spans(span for span in found if all(t.ent_iob_ in ("", "O") for t in span))
    inside = {token.i for span in new for token in span}
    outside = [doc[t.i : t.i + 1] for t in doc if not t.ent_iob and t.i not in inside]
    doc.set_ents(new, outside=outside, default="unmodified")


def supply_noun_chunks(vocab: Any) -> bool:
    """Add a chunker for Universal Dependencies, if spaCy has none for the vocabulary's language.

    It goes on the vocabulary, because every copy of a document takes its chunker from there.
    """
    current = vocab.get_noun_chunks
    is_supplied = getattr(current, "func", None) is noun_chunks
    spacy_chunker = current.args[0] if is_supplied else current
    if spacy_chunker is not None and vocab.lang not in _SPACY_LABELS:
        return False
    vocab.get_noun_chunks = functools.partial(noun_chunks, spacy_chunker)
    return True


def noun_chunks(spacy_chunker: Callable[[Any], Chunks] | None, span: Doc | Span) -> Chunks:
    """Chunk with spaCy's own function, unless the tree is one that it would misread."""
    doc = span.doc
    if spacy_chunker is None and not doc.has_annotation("DEP"):
        raise ValueError("noun_chunks needs a dependency tree; parse the document first")
    if spacy_chunker is None or _has_universal_tree(doc):
        return _universal_chunks(span)
    return spacy_chunker(span)


noun_chunks.__module__ = "pydfs.spacy"


def _has_universal_tree(doc: Doc) -> bool:
    if doc.vocab.lang not in _SPACY_LABELS:
        return False
    spacy_labels = {"", "ROOT", *_SPACY_LABELS[doc.vocab.lang].split()}

    def is_universal(token: Token) -> bool:
        # Both schemes have case and cc, but only in Universal Dependencies do they come first.
        leads_phrase = token.dep_ == "case" or (token.dep_ == "cc" and token.head.dep_ == "conj")
        return token.dep_ not in spacy_labels or (leads_phrase and token.i < token.head.i)

    return any(map(is_universal, doc))


def _universal_chunks(span: Doc | Span) -> Chunks:
    labels = [token.dep_ for token in span]
    first = span[0].i if labels else 0
    heads = [-1 if token.head.i == token.i else token.head.i - first for token in span]
    for start, end in noun_chunk_ranges([token.pos_ for token in span], labels, heads):
        yield first + start + span[start].is_space, first + end, span.vocab.strings.add("NP")


def word_offsets(text: str, sentence: Sentence) -> list[tuple[int, int]]:
    """Return where each word lies in the text.

    The words of a contraction that they do not spell, such as "della", all get its offsets.
    """
    offsets: list[tuple[int, int]] = []
    by_token = itertools.groupby(sentence, lambda word: (word.start_char or 0, word.end_char or 0))
    for (start, end), words in by_token:
        forms = [word.form for word in words]
        if len(forms) > 1 and "".join(forms) == text[start:end]:
            offsets += itertools.pairwise(itertools.accumulate(map(len, forms), initial=start))
        else:
            offsets += [(start, end)] * len(forms)
    return offsets


def to_spacy(text: str, parsed: Iterable[Sentence], vocab: Any, has_entities: bool) -> Doc:
    forms: list[str] = []
    spaces: list[bool] = []
    done = 0

    def add_gap(end: int) -> None:
        gap = text[done:end]
        if forms and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        if gap:
            forms.append(gap)
            spaces.append(False)

    sentences = []
    for sentence in parsed:
        tokens = []
        for start, end in word_offsets(text, sentence):
            if end > done:
                add_gap(start)
                forms.append(text[start:end])
                spaces.append(False)
                done = end
            tokens.append(len(forms) - 1)
        sentences.append(AlignedSentence(tokens, sentence.words))
    add_gap(len(text))
    doc = Doc(spacy.blank("xx").vocab if vocab is None else vocab, words=forms, spaces=spaces)
    annotate(doc, sentences, {})
    if has_entities:
        add_entities(doc, sentences)
    return doc
