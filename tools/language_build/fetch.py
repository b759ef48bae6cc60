"""Download a treebank of a pinned Universal Dependencies release."""

import http
import http.client
import urllib.error
import urllib.request
from pathlib import Path

from language_build.data import find, treebank_stem
from language_build.treebanks import Treebank
from pydfs import InputError
from pydfs._io.output import open_atomically

SOURCE = "https://raw.githubusercontent.com/UniversalDependencies"
RELEASE = "2.18"
_TIMEOUT = 60  # seconds


def fetch(data: Path, name: str, treebank: Treebank, source: str) -> list[str]:
    """Download the parts that the data folder lacks, and return those that it then has."""
    parts = []
    for part in ("train", "dev", "test"):
        stem = treebank_stem(data, f"{name}/{part}")
        try:
            find(stem)
        except InputError:
            file = f"{name.replace('nb_', 'no_')}-ud-{part}.conllu"  # UD's code for Norwegian
            if not _download(f"{source}/UD_{treebank.name}/r{treebank.release}/{file}", stem):
                continue
        parts.append(part)
    if not parts:
        raise InputError(
            f"{source}: release {treebank.release} has no treebank {treebank.name} "
            f"with files named {name}; check the name and the language's code"
        )
    return parts


def _download(url: str, path: Path) -> bool:
    """False if there is no such file: many treebanks lack a part."""
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT) as response:
            content = response.read()
    except (OSError, ValueError, http.client.HTTPException) as error:
        if isinstance(error, urllib.error.HTTPError) and error.code == http.HTTPStatus.NOT_FOUND:
            return False
        raise InputError(f"{url}: cannot download it ({error}); run again to go on") from None
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_atomically(path) as file:
        file.write(content)
    return True
