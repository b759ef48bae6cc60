"""The files inside tar and zip archives. Nothing is ever unpacked under its own name."""

import contextlib
import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from pydfs._io.raw import RawInput, UnreadableError

MAX_DEPTH = 3  # of archives within archives
_MAX_RATIO = 200  # Text packs to about a quarter, and CoNLL-U to a tenth.
_ALWAYS_ALLOWED_BYTES = 256 << 20
_MAX_PIPED_BYTES = 64 << 30
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError)


class SizeLimit:
    """What one input may still unpack to, with all the archives inside it."""

    def __init__(self, stored_size: int | None) -> None:
        self._limit = _MAX_PIPED_BYTES
        if stored_size is not None:
            self._limit = max(_ALWAYS_ALLOWED_BYTES, _MAX_RATIO * stored_size)
        self.left = self._limit

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise UnreadableError(
                f"the archive unpacks to over {self._limit >> 20} MiB, the limit for its size; "
                "if you trust it, unpack it yourself"
            )


class _Member(io.BufferedIOBase):
    """Reports damage as OSError, as any other file does."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read1(self, size: int = -1, /) -> bytes:
        try:
            return self._file.read(size)
        except _DAMAGE as error:
            raise OSError(str(error)) from None


class _StrictTarInfo(tarfile.TarInfo):
    """`tarfile` takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from None


def _is_hidden(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UnreadableError(f"cannot read on; is the archive cut or damaged? ({error})") from None


def tar_members(raw: RawInput, limit: SizeLimit) -> Iterator[tuple[str, Any]]:
    """In the order stored. Each can be read only until the next is taken."""
    stream = raw.stream()
    with (
        _reporting_damage(),
        tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictTarInfo) as archive,
    ):
        while entry := archive.next():
            limit.spend(entry.size)
            if entry.isfile() and not _is_hidden(entry.name):
                file: Any = archive.extractfile(entry)
                yield entry.name.removeprefix("./"), _Member(file)
        # A compressed stream has its checksum after the archive's end.
        while rest := stream.read(1 << 20):
            if rest.strip(b"\0"):
                raise tarfile.ReadError("more data follows its end")


@contextlib.contextmanager
def open_zip(file: IO[bytes], limit: SizeLimit) -> Iterator[zipfile.ZipFile]:
    """`zipfile` never gives more than a member's declared size, so those can be trusted."""
    with _reporting_damage(), zipfile.ZipFile(file) as archive:
        limit.spend(sum(entry.file_size for entry in archive.infolist()))
        if any(entry.flag_bits & 1 for entry in archive.infolist()):
            raise UnreadableError("the archive is encrypted; unpack it with its password first")
        yield archive


def zip_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, Any]]:
    """In the order of their names, as in a folder."""
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename.split("/")):
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        if entry.is_dir() or is_link or _is_hidden(entry.filename):
            continue
        try:
            file = archive.open(entry)
        except NotImplementedError as error:
            raise UnreadableError(f"{error}; unpack the archive yourself") from None
        with file:
            yield entry.filename, _Member(file)


def zip_format(archive: zipfile.ZipFile) -> str:
    """docx, xlsx or epub, which are zip archives too, or else zip."""
    names = set(archive.namelist())
    if {"mimetype", "META-INF/container.xml"} <= names:
        return "epub"
    if "[Content_Types].xml" in names:
        for folder, format in (("word/", "docx"), ("xl/", "xlsx")):
            if any(name.startswith(folder) for name in names):
                return format
    if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= names:
        raise UnreadableError(
            "this is an OpenDocument or PowerPoint file, which pydfs does not read; "
            "save it as DOCX, XLSX or plain text"
        )
    return "zip"
