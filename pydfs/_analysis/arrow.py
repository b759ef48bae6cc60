"""Trees as a table of Apache Arrow."""

from collections.abc import Iterable
from typing import Any

from pydfs._base.document import Document, word_tables
from pydfs._base.sentence import Sentence

_BATCH_WORDS = 500_000


def to_arrow(docs: Iterable[Sentence | Document], *, meta: Iterable[str] = ()) -> Any:
    """A ``pyarrow.Table`` with a row for each word, and the columns of ``--to parquet``.

    Each field named in ``meta`` gets a column ``meta.NAME``. A document with no ID of its own gets
    its index in ``docs`` as ``doc_id``, from "0". It needs the ``arrow`` extra.
    """
    from pydfs._io.arrow import join_tables

    fields = [meta] if isinstance(meta, str) else list(dict.fromkeys(meta))
    return join_tables(word_tables(docs, _BATCH_WORDS, fields), fields)
