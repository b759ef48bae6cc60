"""Have a teacher label raw text. Its labels are cached in parts, so a stopped run loses little."""

import dataclasses
import hashlib
import lzma
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence, sentence_from_columns
from pydfs._io.input import source_name
from pydfs._io.output import open_atomically
from pydfs._teacher import folder, inference, layout
from pydfs._teacher.biaffine import BiaffineParser
from pydfs._teacher.devices import choose_device
from pydfs._teacher.network import Network
from pydfs._train.distill.fine_tuning import make_text_model
from pydfs._train.distill.segmenter import resegment
from pydfs._train.distill.selection import MAX_LENGTH, read_raw_sentences, select_sentences
from pydfs._train.options import TrainOptions
from pydfs._train.progress import Progress
from pydfs._train.sparse.pipeline import train_sparse
from pydfs._train.treebank import read_sentences

_SENTENCES_IN_PART = 8000


@dataclasses.dataclass(frozen=True)
class LabelConfig:
    teacher: Path
    cache: Path
    words: int = 10_000_000
    segmenter: Path | None = None  # A second teacher, which first segments the text into words.
    architectures: Sequence[type[Network]] = (BiaffineParser,)  # The teacher is one of these.


def label_raw_text(options: TrainOptions, config: LabelConfig) -> TrainOptions:
    """Select and label raw sentences. Return the options with their file in ``model_labelled``."""
    device = choose_device(options.device)
    teacher = folder.load(config.teacher, device, config.architectures)
    segmenter = config.segmenter and folder.load(config.segmenter, device)
    gold, _ = read_sentences(options.files, None, options.encoding, not options.multiple_roots)
    tokenizer = make_text_model(dataclasses.replace(options, model_labelled=()))
    raw = read_raw_sentences(tokenizer, options)
    selected = select_sentences(raw, gold, config.words, options.seed)
    if not selected:
        source = source_name(options.raw_text[0])
        raise InputError(f"{source}:1: every sentence has over {MAX_LENGTH} words")
    tagger = None
    if teacher.reads_tags:
        gold_only = dataclasses.replace(options, raw_text=(), model_labelled=(), learner="softmax")
        tagger = train_sparse(gold_only)

    config.cache.mkdir(parents=True, exist_ok=True)
    output, progress = config.cache / "model-labelled.conllu.xz", Progress(1)
    weights = hashlib.sha256((config.teacher / layout.WEIGHTS).read_bytes()).digest()
    with open_atomically(output) as file, progress.phase("Labelling", len(selected), "sentences"):
        for start in range(0, len(selected), _SENTENCES_IN_PART):
            part = selected[start : start + _SENTENCES_IN_PART]
            words = resegment(segmenter, part) if segmenter else (one.forms for one in part)
            sentences = [sentence_from_columns(forms) for forms in words]
            if tagger:
                sentences = list(tagger.parse_all(sentences))
            name = hashlib.sha256(weights + as_conllu(sentences)).hexdigest()[:32]
            cached = config.cache / f"{name}.conllu.xz"
            if not _is_intact(cached):
                labelled = as_conllu(inference.parse(teacher, sentences, soft_targets=True))
                cached.write_bytes(lzma.compress(labelled, preset=3))
            file.write(cached.read_bytes())
            progress.advance(len(part))
    return dataclasses.replace(options, model_labelled=(*options.model_labelled, output))


def as_conllu(sentences: Iterable[Sentence]) -> bytes:
    return "".join(sentence.to_conllu() for sentence in sentences).encode()


def _is_intact(path: Path) -> bool:
    try:
        return bool(lzma.decompress(path.read_bytes()))
    except (OSError, lzma.LZMAError):
        return False
