"""What each output format needs around the pieces that the core writes."""

from typing import IO

from pydfs import _core

OUTPUT_FORMATS = ("conllu", "jsonl", "csv", "parquet", "vrt")


class EnoughError(Exception):
    """The sink wants nothing more, so the rest need not be read."""


class Sink:
    def __init__(self, file: IO[bytes], format: str | _core.MatchWriter) -> None:
        self.format = format
        self._file = file

    def write(self, piece: memoryview) -> None:
        self._file.write(piece)
        self._file.flush()

    def start_input(self, format: str) -> None:
        pass

    def close(self) -> None:
        pass


class _Parquet(Sink):
    def __init__(self, file: IO[bytes]) -> None:
        from pydfs._io.arrow import ParquetWriter

        super().__init__(file, "parquet")
        self._writer = ParquetWriter(file)

    def write(self, piece: memoryview) -> None:
        self._writer.write(bytes(piece))

    def close(self) -> None:
        self._writer.close()


class _Vertical(Sink):
    """The core ends a text as it starts the next, since it cannot know which is the last."""

    _is_open = _has_own_tags = False

    def write(self, piece: memoryview) -> None:
        is_first = not self._is_open and not self._has_own_tags
        if is_first and (at := bytes(piece).find(_core.END_OF_TEXT)) >= 0:
            self._file.write(piece[:at])
            piece, self._is_open = piece[at + len(_core.END_OF_TEXT) :], True
        super().write(piece)

    def start_input(self, format: str) -> None:
        self.close()
        self._has_own_tags = format == "vrt"

    def close(self) -> None:
        if self._is_open:
            self._file.write(_core.END_OF_TEXT)
        self._is_open = False


def open_sink(file: IO[bytes], format: str) -> Sink:
    if format == "csv":
        file.write(",".join(_core.WORD_COLUMNS).encode() + b"\n")
    if format == "parquet":
        return _Parquet(file)
    return (_Vertical if format == "vrt" else Sink)(file, format)
