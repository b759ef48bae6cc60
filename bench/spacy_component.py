"""LAS of the spaCy component beside that of the parser itself, from the same raw text.

Words are matched by their offsets. Only the words outside contractions that both tokenizations
share with the gold file are scored, and a head counts as right if it lies in the gold head's token.
"""

import argparse
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import spacy
from tables import print_table

import pydfs
from pydfs._eval.conditions import raw_text_of

Offsets = tuple[int, int]


class Arc(NamedTuple):
    head: Offsets | None
    label: str
    upos: str


def gold_words(sentences: Sequence[pydfs.Sentence], text: str) -> Iterator[tuple[Offsets, Arc]]:
    """Yield each word with the offsets of its token."""
    end = 0
    for sentence in sentences:
        multiwords = sentence._columns.multiwords(sentence._index)
        tokens = {first: (last, form) for first, last, form, _ in multiwords}
        offsets: list[Offsets] = []
        while len(offsets) < len(sentence):
            word = sentence[len(offsets)]
            last, form = tokens.get(word.id, (word.id, word.form))
            start = text.index(form, end)
            end = start + len(form)
            offsets += [(start, end)] * (last - word.id + 1)
        for word in sentence:
            head = offsets[word.head - 1] if word.head else None
            yield offsets[word.id - 1], Arc(head, word.deprel or "", word.upos or "")


def parser_arcs(document: pydfs.Document) -> dict[Offsets, Arc]:
    def offsets(word: pydfs.Word) -> Offsets:
        return word.start_char or 0, word.end_char or 0

    arcs: dict[Offsets, Arc] = {}
    for sentence in document:
        for word in sentence:
            head = sentence.parent(word)
            arc = Arc(offsets(head) if head else None, word.deprel or "", word.upos or "")
            arcs.setdefault(offsets(word), arc)
    return arcs


def component_arcs(doc: spacy.tokens.Doc) -> dict[Offsets, Arc]:
    def offsets(token: spacy.tokens.Token) -> Offsets:
        return token.idx, token.idx + len(token)

    return {
        offsets(t): Arc(None if t.dep_ == "ROOT" else offsets(t.head), t.dep_.lower(), t.pos_)
        for t in doc
    }


def is_right(gold: Arc, found: Arc | None) -> bool:
    if found is None or gold.label.partition(":")[0] != found.label.partition(":")[0]:
        return False
    if gold.head is None or found.head is None:
        return gold.head == found.head
    return gold.head[0] < found.head[1] and found.head[0] < gold.head[1]


def measure(code: str, path: str) -> tuple[object, ...]:
    sentences = list(pydfs.read_conllu(path))
    text = raw_text_of(sentences)
    by_token: dict[Offsets, list[Arc]] = {}
    for offsets, arc in gold_words(sentences, text):
        by_token.setdefault(offsets, []).append(arc)
    nlp = spacy.blank(code)
    nlp.max_length = len(text) + 1
    nlp.add_pipe("pydfs", config={"model": code})
    parsed, component = parser_arcs(pydfs.load(code)(text)), component_arcs(nlp(text))

    plain = {offsets: arcs[0] for offsets, arcs in by_token.items() if len(arcs) == 1}
    shared = plain.keys() & parsed.keys() & component.keys()
    scores = [
        100 * sum(is_right(plain[offsets], arcs[offsets]) for offsets in shared) / len(shared)
        for arcs in (parsed, component)
    ]
    prepositions = [
        component[offsets].upos == "ADP"
        for offsets, arcs in by_token.items()
        if len(arcs) > 1 and arcs[0].upos == "ADP" and offsets in component
    ]
    coverage = 100 * len(shared) / len(plain)
    return code, len(shared), coverage, *scores, f"{sum(prepositions)} of {len(prepositions)}"


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument(
        "files",
        nargs="+",
        metavar="CODE=FILE",
        help="A language code and a gold CoNLL-U file in that language.",
    )
    header = ("Language", "Words scored", "% of words", "LAS, `parse`", "LAS, component")
    rows = (measure(*given.split("=", 1)) for given in cli.parse_args().files)
    print_table((*header, "Contracted prepositions tagged ADP"), rows)


if __name__ == "__main__":
    main()
