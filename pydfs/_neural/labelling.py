"""Have a teacher label raw text, in cached parts, so that a stopped run loses little."""

import hashlib
import itertools
import lzma
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch

from pydfs import _core
from pydfs._base.sentence import Sentence, sentence_from_columns
from pydfs._io.output import open_atomically
from pydfs._neural import folder, layout, parsing
from pydfs._neural.network import Network
from pydfs._train.progress import Progress
from pydfs._train.treebank import Ids

_SENTENCES_IN_PART = 8000

Tagger = Callable[[Iterable[Sentence]], Iterable[Sentence]]


def label_text(
    raw: _core.Corpus,
    chosen: Ids,
    teacher: Path,
    make_tagger: Callable[[], Tagger],
    cache: Path,
    device: torch.device,
) -> Path:
    """Return one file with the chosen sentences. Only some kinds of teacher need a tagger."""
    network = folder.load(teacher, device)
    needs_tags = folder.read_description(teacher)[0].kind != "biaffine"
    tag: Tagger = make_tagger() if needs_tags else lambda sentences: sentences
    whole = cache / "model-labelled.conllu.xz"
    sentences = tag(itertools.chain.from_iterable(_parts(raw, chosen)))
    label_sentences(
        network, weights_digest(teacher / layout.WEIGHTS), sentences, len(chosen), cache, whole
    )
    return whole


def weights_digest(weights: Path) -> bytes:
    return hashlib.sha256(weights.read_bytes()).digest()


def label_sentences(
    network: Network,
    digest: bytes,
    sentences: Iterable[Sentence],
    count: int,
    cache: Path,
    output: Path,
) -> None:
    """Write them to ``output`` as xz. ``digest`` tells this network's parts from another's."""
    cache.mkdir(parents=True, exist_ok=True)
    source, progress = iter(sentences), Progress(1)
    paths, writes = [], []
    with ThreadPoolExecutor(1) as writer, progress.phase("Labelling", count, "sentences"):
        while part := list(itertools.islice(source, _SENTENCES_IN_PART)):
            name = hashlib.sha256(digest + _as_bytes(part)).hexdigest()[:32]
            paths.append(cache / f"{name}.conllu.xz")
            if not _is_whole(paths[-1]):
                labelled = _as_bytes(parsing.parse(network, part, rivals=True))
                writes.append(writer.submit(_write, paths[-1], labelled))
            progress.advance(len(part))
    for write in writes:
        write.result()
    with open_atomically(output) as file:
        file.writelines(path.read_bytes() for path in paths)


def _as_bytes(sentences: Iterable[Sentence]) -> bytes:
    return "".join(sentence.to_conllu() for sentence in sentences).encode()


def _write(path: Path, text: bytes) -> None:
    with open_atomically(path) as file:
        file.write(lzma.compress(text, preset=3))


def _is_whole(path: Path) -> bool:
    try:
        return bool(lzma.decompress(path.read_bytes()))
    except (OSError, lzma.LZMAError):
        return False


def _parts(raw: _core.Corpus, chosen: Ids) -> Iterator[Sequence[Sentence]]:
    forms, lengths = raw.forms(), raw.counts()[:, 0]
    for start in range(0, len(chosen), _SENTENCES_IN_PART):
        part = chosen[start : start + _SENTENCES_IN_PART]
        words = _core.Sample(raw, part.tolist(), False).form_ids()
        yield [
            sentence_from_columns(words=[forms[form] for form in ids])
            for ids in np.split(words, lengths[part].cumsum()[:-1])
        ]
