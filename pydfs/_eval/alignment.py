"""Align two annotations of one text, whose tokens may differ, as the CoNLL 2018 scorer does."""

import dataclasses
import unicodedata
from collections.abc import Iterable, Iterator

from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence
from pydfs._base.word import Word

Span = tuple[int, int]


@dataclasses.dataclass(eq=False, slots=True)
class Node:
    """A word with the character offsets of its token."""

    word: Word
    start: int
    end: int
    in_multiword: bool
    head: "Node | None" = None


@dataclasses.dataclass
class Annotation:
    """A file's tokens, sentences and words over its text, from which spaces are removed."""

    text: str = ""
    tokens: list[Span] = dataclasses.field(default_factory=list)
    sentences: list[Span] = dataclasses.field(default_factory=list)
    nodes: list[Node] = dataclasses.field(default_factory=list)
    places: list[str] = dataclasses.field(default_factory=list)  # FILE:LINE of each sentence


def _without_spaces(form: str) -> str:
    if form.isascii():
        return form.replace(" ", "")
    return "".join(char for char in form if unicodedata.category(char) != "Zs")


def _tokens(sentence: Sentence) -> Iterator[tuple[str, tuple[Word, ...], bool]]:
    ranges = {}
    for row in sentence.to_conllu().split("\n"):
        cells = row.split("\t", 2)
        if "-" in cells[0] and row[0] != "#":
            first, last = map(int, cells[0].split("-"))
            ranges[first] = (last, cells[1])
    done = 0
    while done < len(sentence):
        last, form = ranges.get(done + 1, (done + 1, sentence[done].form))
        yield form, sentence.words[done:last], done + 1 in ranges
        done = last


def annotate(sentences: Iterable[Sentence]) -> Annotation:
    result = Annotation()
    forms = []
    end = 0
    for sentence in filter(len, sentences):
        first_node, sentence_start = len(result.nodes), end
        for form, words, multiword in _tokens(sentence):
            forms.append(_without_spaces(form))
            start, end = end, end + len(forms[-1])
            result.tokens.append((start, end))
            result.nodes += (Node(word, start, end, multiword) for word in words)
        result.sentences.append((sentence_start, end))
        result.places.append(f"{sentence._source}:{sentence._line}")
        nodes = result.nodes[first_node:]
        for node in nodes:
            head = node.word.head or 0
            if head > len(nodes):
                raise InputError(
                    f"{result.places[-1]}: HEAD of word {node.word.id} is {head}, "
                    f"but the sentence has {len(nodes)} words"
                )
            node.head = nodes[head - 1] if head else None
        if word := _word_in_cycle(nodes):
            raise InputError(f"{result.places[-1]}: the heads form a cycle through word {word.id}")
    result.text = "".join(forms)
    return result


def _word_in_cycle(nodes: list[Node]) -> Word | None:
    reached_from: dict[Node, Node] = {}
    for start in nodes:
        node: Node | None = start
        while node and node not in reached_from:
            reached_from[node] = start
            node = node.head
        if node and reached_from[node] is start:
            return node.word
    return None


def check_same_text(gold: Annotation, system: Annotation, system_name: str) -> None:
    if gold.text == system.text:
        return
    differences = (
        n for n, (a, b) in enumerate(zip(gold.text, system.text, strict=False)) if a != b
    )
    at = next(differences, min(len(gold.text), len(system.text)))

    def place(side: Annotation, otherwise: str) -> str:
        pairs = zip(side.sentences, side.places, strict=True)
        return next((place for (_, end), place in pairs if end > at), otherwise)

    def excerpt(side: Annotation) -> str:
        return repr(side.text[at : at + 20]) if at < len(side.text) else "its end"

    raise InputError(
        f"{place(system, system.places[-1] if system.places else f'{system_name}:1')}: "
        f"the text differs: {excerpt(system)} where {place(gold, 'the gold file')} has "
        f"{excerpt(gold)}; score two annotations of the same text"
    )


def align(gold: list[Node], system: list[Node]) -> list[tuple[Node, Node]]:
    """Pair words with the same characters, and words of overlapping multiword tokens by form."""
    pairs: list[tuple[Node, Node]] = []
    g = s = 0
    while g < len(gold) and s < len(system):
        a, b = gold[g], system[s]
        if a.in_multiword or b.in_multiword:
            # A plain word that starts before the multiword token is outside the overlapping span.
            if a.in_multiword:
                s += not b.in_multiword and b.start < a.start
            else:
                g += a.start < b.start
            g_end, s_end = _stretch_ends(gold, system, g, s, a.end if a.in_multiword else b.end)
            pairs += _common_forms(gold[g:g_end], system[s:s_end])
            g, s = g_end, s_end
        elif (a.start, a.end) == (b.start, b.end):
            pairs.append((a, b))
            g, s = g + 1, s + 1
        elif a.start <= b.start:
            g += 1
        else:
            s += 1
    return pairs


def _stretch_ends(gold: list[Node], system: list[Node], g: int, s: int, end: int) -> Span:
    """Take words from both sides, in the order of the text, while multiword tokens overlap."""

    def inside(nodes: list[Node], at: int) -> bool:
        if at == len(nodes):
            return False
        return nodes[at].start < end if nodes[at].in_multiword else nodes[at].end <= end

    while inside(gold, g) or inside(system, s):
        from_gold = g < len(gold) and (s == len(system) or gold[g].start <= system[s].start)
        node = gold[g] if from_gold else system[s]
        g, s = g + from_gold, s + (not from_gold)
        if node.in_multiword:
            end = max(end, node.end)
    return g, s


def _common_forms(gold: list[Node], system: list[Node]) -> Iterator[tuple[Node, Node]]:
    """A longest common subsequence of the lower-cased forms."""
    left, right = (
        [(n.word.form if n.in_multiword else _without_spaces(n.word.form)).lower() for n in nodes]
        for nodes in (gold, system)
    )
    longest = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for g in reversed(range(len(left))):
        for s in reversed(range(len(right))):
            matched = longest[g + 1][s + 1] + 1 if left[g] == right[s] else 0
            longest[g][s] = max(matched, longest[g + 1][s], longest[g][s + 1])
    g = s = 0
    while g < len(left) and s < len(right):
        if left[g] == right[s]:
            yield gold[g], system[s]
            g, s = g + 1, s + 1
        elif longest[g][s] == longest[g + 1][s]:
            g += 1
        else:
            s += 1
