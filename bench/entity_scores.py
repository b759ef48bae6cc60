"""Score a parser's named entities on gold tokens."""

import pydfs
from pydfs._base.sentence import sentence_from_columns
from pydfs._base.word import misc_value
from pydfs._io.iob2 import entity_f1, entity_tag


def score_entities(
    parser: pydfs.Parser, gold: list[list[pydfs.Word]], threads: int | None = None
) -> float:
    tokens = (sentence_from_columns([word.form for word in words]) for words in gold)
    return entity_f1(
        ([entity_tag(w) or "O" for w in words], [misc_value(w.misc, "NE") or "O" for w in found])
        for words, found in zip(gold, parser.parse_all(tokens, threads=threads), strict=True)
    )
