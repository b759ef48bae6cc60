"""What each output format needs around the pieces that the core writes."""

import json
from collections.abc import Sequence
from typing import IO

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._io.reading import Source
from pydfs._io.word_table import word_columns

OUTPUT_FORMATS = ("conllu", "jsonl", "csv", "tsv", "parquet", "vrt")
_STANDARD_COLUMNS = 10


class EnoughError(Exception):
    """The sink wants nothing more, so the rest need not be read."""


class Sink:
    vrt_columns = 0  # If not 0, the lines of a vertical input are to be padded to this many.
    model_ids: Sequence[str] = ()  # of the models that have contributed so far

    def __init__(
        self,
        file: IO[bytes],
        format: str | _core.MatchWriter | _core.CollocationWriter | _core.TripleWriter,
    ) -> None:
        self.format = format
        self._file = file
        self._first_input: tuple[str, str] | None = None

    def write(self, piece: memoryview) -> None:
        self._file.write(piece)
        self._file.flush()

    def start_input(self, source: Source) -> None:
        """Raises InputError if the input cannot go into the same file as the earlier ones."""

    def close(self) -> None:
        pass

    def _require_same_columns(self, name: str, columns: str) -> None:
        self._first_input = self._first_input or (name, columns)
        first_name, first_columns = self._first_input
        if columns != first_columns:
            raise InputError(
                f"{name}: it has {columns}, but {first_name} has {first_columns}, and one output "
                "cannot hold both; give each input its own output, with {} in -o"
            )

    def require_same_conllu_columns(self, source: Source) -> bytes:
        """Returns the input's `# global.columns` comment if it has columns of its own."""
        comment = source.columns_comment()
        extra = comment.partition(b"=")[2].split()[_STANDARD_COLUMNS:]
        names = b" ".join(extra).decode(errors="replace")
        columns = f"the extra columns {names}" if extra else "no extra columns"
        self._require_same_columns(source.name, columns)
        return comment if extra else b""


class _Conllu(Sink):
    def start_input(self, source: Source) -> None:
        self.require_same_conllu_columns(source)


class ParquetSink(Sink):
    def __init__(self, file: IO[bytes], meta_fields: Sequence[str]) -> None:
        from pydfs._io.arrow import ParquetWriter

        super().__init__(file, "parquet")
        self._writer = ParquetWriter(file, meta_fields)

    def write(self, piece: memoryview) -> None:
        self._writer.write(bytes(piece))

    def close(self) -> None:
        self._writer.close({"pydfs.models": json.dumps(self.model_ids)})


class _Vertical(Sink):
    """The core ends a text as it starts the next, since it cannot know which is the last."""

    _is_open = _has_own_tags = False

    def write(self, piece: memoryview) -> None:
        is_first = not self._is_open and not self._has_own_tags
        if is_first and (at := bytes(piece).find(_core.END_OF_TEXT)) >= 0:
            self._file.write(piece[:at])
            piece, self._is_open = piece[at + len(_core.END_OF_TEXT) :], True
        super().write(piece)

    def start_input(self, source: Source) -> None:
        self.vrt_columns = source.vrt_columns()
        self._require_same_columns(source.name, f"token lines of {self.vrt_columns} column(s)")
        self.close()
        self._has_own_tags = source.format == "vrt"

    def close(self) -> None:
        if self._is_open:
            self._file.write(_core.END_OF_TEXT)
        self._is_open = False


def open_text_sink(file: IO[bytes], format: str, meta_fields: Sequence[str]) -> Sink:
    if format in ("csv", "tsv"):
        separator = "," if format == "csv" else "\t"
        file.write(_core.csv_row(list(word_columns(meta_fields)), separator))
    return {"conllu": _Conllu, "vrt": _Vertical}.get(format, Sink)(file, format)
