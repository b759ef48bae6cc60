"""Download a treebank of a pinned Universal Dependencies release.

The whole repository is downloaded, because the names of its files cannot be guessed: a large
training set is split into several, and Norwegian's start with "no" and not with "nb" or "nn".
"""

import gzip
import http
import http.client
import io
import re
import tarfile
import urllib.error
import urllib.request
import zlib
from pathlib import Path

from pydfs import InputError
from pydfs._io.conllu import read_stream
from pydfs._io.output import open_atomically
from pydfs._models.languages import Treebank

SOURCE = "https://github.com/UniversalDependencies"
RELEASE = "2.18"
_PARTS = ("train", "dev", "test")
# Only the repository's top folder holds released data, such as de_hdt-ud-train-a-1.conllu.
_DATA_FILE = re.compile(r"[^/]+/[^/]+-ud-(train|dev|test)(-[^/]+)?\.conllu")
_UNFINISHED = "fetch-unfinished"  # This file exists while a treebank's parts are being written.
_TIMEOUT_SECONDS = 60


def fetch(data: Path, name: str, treebank: Treebank, source: str = SOURCE) -> list[str]:
    """Download the treebank unless the data folder has it, and return the parts that it has.

    A file that is already there is never replaced.
    """
    folder = data / treebank.folder / name
    unfinished = folder / _UNFINISHED
    if unfinished.exists() or not _parts_in(folder):
        url = f"{source}/UD_{treebank.name}/archive/refs/tags/r{treebank.release}.tar.gz"
        parts = _read_parts(_download(url, treebank), url)
        folder.mkdir(parents=True, exist_ok=True)
        unfinished.touch()
        for part in parts.keys() - _parts_in(folder):
            with open_atomically(folder / f"{part}.conllu") as file:
                file.write(parts[part])
        unfinished.unlink()
    return _parts_in(folder)


def _parts_in(folder: Path) -> list[str]:
    names = {path.name.removesuffix(".gz").removesuffix(".xz") for path in folder.glob("*")}
    return [part for part in _PARTS if f"{part}.conllu" in names]


def _download(url: str, treebank: Treebank) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            content: bytes = response.read()
    except (OSError, ValueError, http.client.HTTPException) as error:
        if isinstance(error, urllib.error.HTTPError) and error.code == http.HTTPStatus.NOT_FOUND:
            raise InputError(
                f"{url}: release {treebank.release} has no treebank {treebank.name}; "
                "check the name and the release"
            ) from None
        raise InputError(f"{url}: cannot download it ({error}); run the command again") from None
    return content


def _read_parts(archive: bytes, url: str) -> dict[str, bytes]:
    """Return the CoNLL-U of each part, with split files joined in the order of their names."""
    parts: dict[str, bytes] = {}
    try:
        # Unlike tarfile's own decompression, this verifies the archive's checksum.
        with tarfile.open(fileobj=io.BytesIO(gzip.decompress(archive))) as tar:
            for member in sorted(tar, key=lambda member: member.name):
                found = _DATA_FILE.fullmatch(member.name)
                if found and member.isfile() and (file := tar.extractfile(member)):
                    text = file.read().rstrip() + b"\n\n"
                    _require_words(text, f"{url}: {member.name.partition('/')[2]}")
                    parts[found[1]] = parts.get(found[1], b"") + text
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{url}: not a whole tar.gz archive ({error})") from None
    if not parts:
        raise InputError(f"{url}: the treebank has no train, dev or test file")
    return parts


def _require_words(conllu: bytes, source: str) -> None:
    """Treebanks whose text may not be redistributed have an underscore in place of each word."""
    words = missing = 0
    for sentence in read_stream(iter([conllu, b""]).__next__, source):
        words += len(sentence)
        missing += sum(word.form == "_" for word in sentence)
    if not words:
        raise InputError(f"{source}: the file has no sentences")
    if missing > words / 2:
        raise InputError(
            f"{source}: {missing:,} of {words:,} words are missing, because the treebank is "
            "published without its text; restore it as its README says, or choose another"
        )
