"""Trees as a table of Apache Arrow."""

from collections.abc import Iterable
from typing import Any

from pydfs._base.document import Document, word_tables
from pydfs._base.sentence import Sentence

_BATCH_WORDS = 500_000


def to_arrow(docs: Iterable[Sentence | Document]) -> Any:
    """A ``pyarrow.Table`` with a row for each word, and the columns of ``--to parquet``.

    A document's ``doc_id`` is its index in ``docs``, from "0". It needs the ``arrow`` extra.
    """
    from pydfs._io.arrow import join_tables

    return join_tables(word_tables(docs, _BATCH_WORDS))
