"""Japanese text cut by MeCab with UniDic, whose short units the treebanks follow."""

import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

import fugashi
import numpy as np

_KANJI = "[\u3400-\u9fff々]"
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_MAX_KANA_LINE, _MAX_KANA_LINES = 24, 8000  # in characters and in lines
_MAX_NOUNS = 150_000
# The tokenizer matches no longer words than these.
_NOUN = re.compile(f"{_KANJI}[\u3041-\u3096\u3400-\u9fff々]{{1,3}}|[ァ-ヶ][ァ-ヶー]{{2,9}}")
# The layout of MeCab's compiled dictionary: a header, a trie, these entries, and their features.
_HEADER = struct.Struct("<24xII40x")
_ENTRY = np.dtype([("ids", "<u2", 3), ("cost", "<i2"), ("features", "<u4"), ("unused", "<u4")])
_SPELLING_FIELD = 8


def segment_japanese(lines: Sequence[str]) -> Iterator[list[str]]:
    """Yield the words of each line, of some again in kana, and of the dictionary's nouns."""
    tagger = fugashi.Tagger()
    in_kana = 0
    for line in lines:
        words = tagger(line)
        yield [word.white_space + word.surface for word in words]
        # Children and learners write in hiragana the words that the raw text has in kanji.
        if len(line) <= _MAX_KANA_LINE and in_kana < _MAX_KANA_LINES:
            in_kana += 1
            yield [
                word.feature.kana.translate(_TO_HIRAGANA)
                if re.search(_KANJI, word.surface) and word.feature.kana
                else word.surface
                for word in words
            ]
    nouns = _nouns(Path(tagger.dictionary_info[0]["filename"]))
    yield from ([noun] for noun in nouns if len(tagger(noun)) == 1)


def _nouns(dictionary: Path) -> list[str]:
    """Return the nouns that the dictionary finds likeliest. Most are too rare for the raw text."""
    content = dictionary.read_bytes()
    trie_size, entries_size = _HEADER.unpack_from(content)
    start = _HEADER.size + trie_size
    entries = np.frombuffer(content, _ENTRY, entries_size // _ENTRY.itemsize, start)
    nouns: dict[str, None] = {}
    for offset in entries["features"][np.argsort(entries["cost"], kind="stable")].tolist():
        first = start + entries_size + offset
        fields = content[first : content.index(0, first)].decode().split(",")
        if fields[0] == "名詞" and _NOUN.fullmatch(fields[_SPELLING_FIELD]):
            nouns[fields[_SPELLING_FIELD]] = None
    return list(nouns)[:_MAX_NOUNS]
