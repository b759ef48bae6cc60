"""Score a parse against a gold file, with the measures of the CoNLL 2018 shared task."""

import collections
import dataclasses
import functools
import os
import unicodedata
from collections.abc import Callable, Iterable

from pydfs._base.sentence import Sentence
from pydfs._base.word import Word
from pydfs._eval.alignment import Node, Span, align, annotate, check_same_text
from pydfs._io.conllu import read_conllu
from pydfs._io.input import StrPath, source_name
from pydfs._models.languages import language_codes, load_language

_UNIVERSAL_FEATURES = frozenset(
    {"PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Gender", "Animacy", "Number"}
    | {"Case", "Definite", "Degree", "VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident"}
    | {"Polarity", "Person", "Polite"}
)
_FUNCTION_RELATIONS = frozenset({"aux", "cop", "mark", "det", "clf", "case", "cc"})
_CONTENT_RELATIONS = frozenset(
    {"nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl", "vocative", "expl", "dislocated"}
    | {"advcl", "advmod", "discourse", "nmod", "appos", "nummod", "acl", "amod", "conj", "fixed"}
    | {"flat", "compound", "list", "parataxis", "orphan", "goeswith", "reparandum", "root", "dep"}
)
_LENGTHS = {"root": 0, "1": 1, "2": 2, "3-6": 6, "7-14": 14, "15+": float("inf")}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Scores:
    """F1 scores, in percent.

    ``by`` maps each relation or arc length, if asked for, to its ``gold`` and ``system`` counts
    and the ``precision``, ``recall`` and ``f1`` of its labelled arcs.
    """

    __module__ = "pydfs"

    tokens: float
    sentences: float
    words: float
    upos: float
    xpos: float
    feats: float
    lemmas: float
    uas: float
    las: float
    by: dict[str, dict[str, float]]
    # CLAS is the LAS of content words. MLAS also compares their tags and function words, and
    # BLEX their lemmas. Pickles of the first release lack all three, and so get these defaults.
    clas: float = 0.0
    mlas: float = 0.0
    blex: float = 0.0


def evaluate(
    gold: StrPath | Iterable[Sentence],
    system: StrPath | Iterable[Sentence],
    *,
    punct: bool = True,
    by: str | None = None,
    encoding: str | None = None,
) -> Scores:
    """Score ``system`` against ``gold``; each is a CoNLL-U file or sentences.

    Relation subtypes are ignored, and so are the arcs of words with no gold head. ``punct=False``
    leaves punctuation out of UAS and LAS. ``by`` is "relation" or "length".
    """
    if by not in (None, "relation", "length"):
        raise ValueError(f"by is {by!r}; choose relation or length")
    truth, guess = (
        annotate(
            read_conllu(side, encoding=encoding) if isinstance(side, str | os.PathLike) else side
        )
        for side in (gold, system)
    )
    is_file = isinstance(system, str | os.PathLike)
    check_same_text(truth, guess, source_name(system) if is_file else "<sentences>")  # type: ignore[arg-type]
    pairs = align(truth.nodes, guess.nodes)
    gold_of = {found: wanted for wanted, found in pairs}

    def word_score(same: Callable[[Word, Word], bool]) -> float:
        return _f1(sum(same(a.word, b.word) for a, b in pairs), len(truth.nodes), len(guess.nodes))

    def counts(node: Node) -> bool:
        return punct or not _is_punctuation(node.word)

    def same_head(wanted: Node, found: Node) -> bool:
        if wanted.head is None or found.head is None:
            return wanted.word.head == found.word.head == 0
        return gold_of.get(found.head) is wanted.head

    wanted_arcs = dict.fromkeys(n for n in truth.nodes if n.word.head is not None and counts(n))
    found_arcs = [
        n for n in guess.nodes if (gold_of[n] in wanted_arcs if n in gold_of else counts(n))
    ]
    attached = [(a, b) for a, b in pairs if a in wanted_arcs and same_head(a, b)]
    labelled = [a for a, b in attached if _relation(a) == _relation(b)]
    return Scores(
        tokens=_span_f1(truth.tokens, guess.tokens),
        sentences=_span_f1(truth.sentences, guess.sentences),
        words=word_score(lambda a, b: True),
        upos=word_score(lambda a, b: a.upos == b.upos),
        xpos=word_score(lambda a, b: a.xpos == b.xpos),
        feats=word_score(lambda a, b: a.feats == b.feats or _universal(a) == _universal(b)),
        lemmas=word_score(_has_same_lemma),
        uas=_f1(len(attached), len(wanted_arcs), len(found_arcs)),
        las=_f1(len(labelled), len(wanted_arcs), len(found_arcs)),
        by=_break_down(by, labelled, wanted_arcs, found_arcs) if by else {},
        **_content_scores(truth.nodes, guess.nodes, gold_of, same_head),
    )


def _content_scores(
    gold: list[Node],
    system: list[Node],
    gold_of: dict[Node, Node],
    same_head: Callable[[Node, Node], bool],
) -> dict[str, float]:
    function_words = collections.defaultdict(list)
    for node in (*gold, *system):
        if _relation(node) in _FUNCTION_RELATIONS:
            function_words[node.head].append(node)

    def morphology(head: Node) -> list[object]:
        nodes = (head, *function_words[head])
        return [(gold_of.get(n, n), _relation(n), n.word.upos, _universal(n.word)) for n in nodes]

    right = [
        (a, b)
        for b, a in gold_of.items()
        if _relation(a) == _relation(b) in _CONTENT_RELATIONS and same_head(a, b)
    ]
    counts = {
        "clas": len(right),
        "mlas": sum(morphology(a) == morphology(b) for a, b in right),
        "blex": sum(_has_same_lemma(a.word, b.word) for a, b in right),
    }
    sizes = [sum(_relation(node) in _CONTENT_RELATIONS for node in side) for side in (gold, system)]
    return {name: _f1(count, *sizes) for name, count in counts.items()}


def _f1(right: int, gold: int, system: int) -> float:
    return 200 * right / (gold + system) if right else 0.0


def _span_f1(gold: list[Span], system: list[Span]) -> float:
    shared = collections.Counter(gold) & collections.Counter(system)
    return _f1(shared.total(), len(gold), len(system))


def _universal(word: Word) -> list[str]:
    features = (word.feats or "").split("|")
    return sorted(f for f in features if f.partition("=")[0] in _UNIVERSAL_FEATURES)


def _is_punctuation(word: Word) -> bool:
    """By UD's tag or, for tag sets of other styles, by CoNLL-X's rule on the characters."""
    if word.upos in ("PUNCT", "SYM", "PART", "ADP", "CCONJ", "CONJ", "NOUN", "X"):
        return word.upos == "PUNCT"
    return all(unicodedata.category(char)[0] == "P" for char in word.form)


def _relation(node: Node) -> str:
    return (node.word.deprel or "_").partition(":")[0]


def _length(node: Node) -> str:
    length = abs(node.word.head - node.word.id) if node.word.head else 0
    return next(name for name, longest in _LENGTHS.items() if length <= longest)


def _break_down(by: str, *arcs: Iterable[Node]) -> dict[str, dict[str, float]]:
    kind_of = _relation if by == "relation" else _length
    right, gold, system = (collections.Counter(map(kind_of, nodes)) for nodes in arcs)
    seen = gold + system
    kinds = sorted(seen) if by == "relation" else [name for name in _LENGTHS if name in seen]
    return {
        kind: {
            "gold": gold[kind],
            "system": system[kind],
            "precision": 100 * right[kind] / max(system[kind], right[kind], 1),
            "recall": 100 * right[kind] / max(gold[kind], 1),
            "f1": _f1(right[kind], gold[kind], system[kind]),
        }
        for kind in kinds
    }


def _has_same_lemma(gold: Word, system: Word) -> bool:
    """An auxiliary's registered lemma counts as equal to an older treebank's spelling of it."""
    if gold.lemma is None or gold.lemma == system.lemma:
        return True
    stem = gold.lemma.partition("+")[0]
    return gold.upos == "AUX" and (stem, system.lemma) in _auxiliary_spellings()


@functools.cache
def _auxiliary_spellings() -> set[tuple[str, str]]:
    rules = (load_language(code).validator for code in language_codes())
    return {pair for one in rules for pair in one.spellings().items()}
