"""Have a teacher label raw text, in cached parts, so that a stopped run loses little."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from pydfs import _core
from pydfs._io.output import open_atomically, open_output
from pydfs._neural import folder, parsing
from pydfs._sentence import Sentence, sentence_from_columns
from pydfs._training.data import Ids
from pydfs._training.progress import Progress

_SENTENCES_IN_PART = 2000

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
    weights = hashlib.sha256((teacher / folder.WEIGHTS).read_bytes())
    cache.mkdir(parents=True, exist_ok=True)
    whole = cache / "model-labelled.conllu.gz"
    progress = Progress(1)
    with open_atomically(whole) as output, progress.phase("Labelling", len(chosen), "sentences"):
        for part in _parts(raw, chosen):
            sentences = list(tag(part))
            digest = weights.copy()
            digest.update("".join(sentence.to_conllu() for sentence in sentences).encode())
            path = cache / f"{digest.hexdigest()[:32]}.conllu.gz"
            if not _is_whole(path):
                with open_output(path) as file:
                    for sentence in parsing.parse(network, sentences, rivals=True):
                        file.write(sentence.to_conllu().encode())
            output.write(path.read_bytes())
            progress.advance(len(part))
    return whole


def _is_whole(path: Path) -> bool:
    try:
        return bool(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, zlib.error):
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
