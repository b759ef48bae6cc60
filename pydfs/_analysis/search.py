"""Find the words of parsed sentences that match a pattern."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

from pydfs import _core
from pydfs._analysis.expressions import compile_expression
from pydfs._analysis.tagset_check import check_tagsets, tests_entities
from pydfs._base.document import Document
from pydfs._base.sentence import Sentence
from pydfs._base.word import Word


class Match:
    """One way in which a sentence matches a pattern. Get them from `search`."""

    __module__ = "pydfs"
    __slots__ = ("_ids", "_nodes", "_sentence")

    def __init__(self, _sentence: Sentence, _nodes: list[str], _ids: list[int]) -> None:
        self._sentence = _sentence
        self._nodes = _nodes
        self._ids = _ids

    @property
    def sentence(self) -> Sentence:
        return self._sentence

    @property
    def doc_id(self) -> str | None:
        return self._sentence.doc_id

    @property
    def meta(self) -> dict[str, Any]:
        return self._sentence.meta

    @property
    def names(self) -> dict[str, Word | None]:
        """The word for each name; None where an optional part of the pattern found none."""
        named = zip(self._nodes, self._ids, strict=True)
        return {name: self._sentence[at - 1] if at else None for name, at in named if name}

    @property
    def words(self) -> tuple[Word, ...]:
        """All the matched words, named or not, in the order of the sentence."""
        return tuple(self._sentence[at - 1] for at in sorted({*self._ids}) if at)

    def __getitem__(self, name: str) -> Word | None:
        return self.names[name]

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and all(
            getattr(self, slot) == getattr(other, slot) for slot in self.__slots__
        )

    def __hash__(self) -> int:
        return hash((self._sentence, *self._ids))

    def __repr__(self) -> str:
        named = zip(self._nodes, self._ids, strict=True)
        shown = (f"{name}{name and '='}{self._sentence[at - 1].form!r}" for name, at in named if at)
        return f"<Match {' '.join(shown)}>"


@functools.lru_cache(maxsize=8)
def compile_pattern(pattern: str, enhanced: bool = False) -> _core.Query:
    return _core.Query(pattern.encode(errors="surrogatepass"), compile_expression, enhanced)


def search(
    pattern: str,
    docs: Document | Sentence | Iterable[Document | Sentence],
    *,
    enhanced: bool | None = None,
) -> Iterator[Match]:
    """The matches of a pattern in Semgrex's syntax, lazily and in order.

    A syntax error raises InputError at once. It is raised later if the pattern takes too much work,
    or asks for a label, tag or entity that the sentences' parser cannot have given.

    With ``enhanced``, relations follow the enhanced graph. By default, they do so in the sentences
    of a parser that was loaded with ``enhanced=True``.
    """
    if not isinstance(pattern, str):
        raise TypeError(f"the pattern comes first, and is a string, not {type(pattern).__name__}")
    alone = isinstance(docs, Document | Sentence | str)
    compile_pattern(pattern, bool(enhanced))
    return _matches(pattern, enhanced, iter([docs] if alone else docs))


def _matches(pattern: str, enhanced: bool | None, docs: Iterator[object]) -> Iterator[Match]:
    query = compile_pattern(pattern, bool(enhanced))
    nodes = query.nodes
    needs_entities = tests_entities(query)
    checked = None
    for item in docs:
        if not isinstance(item, Document | Sentence):
            raise TypeError(
                f"search takes Documents or Sentences, not {type(item).__name__}; "
                "get them from a Parser or from read_conllu"
            )
        for sentence in item if isinstance(item, Document) else [item]:
            if sentence._tagsets is not checked:
                checked = sentence._tagsets
                query = compile_pattern(pattern, checked.enhanced if enhanced is None else enhanced)
                check_tagsets(query, checked)
            if sentence._is_unparsed:
                continue
            if needs_entities:
                sentence._require_entities()
            ids = query.find(sentence._columns, sentence._index, sentence._source)
            for start in range(0, len(ids), len(nodes)):
                yield Match(sentence, nodes, ids[start : start + len(nodes)])
