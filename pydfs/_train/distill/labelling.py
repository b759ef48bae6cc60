"""Have a teacher label raw text. Its labels are cached in parts, so a stopped run loses little."""

import dataclasses
import functools
import hashlib
import logging
import lzma
import math
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import torch

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence, sentence_from_columns
from pydfs._io.conllu import read_conllu, read_stream
from pydfs._io.input import source_name
from pydfs._io.output import open_atomically
from pydfs._teacher import folder, inference, shipped
from pydfs._teacher.biaffine import BiaffineParser
from pydfs._teacher.devices import choose_device
from pydfs._teacher.network import Network
from pydfs._train.distill.adaptation import Resegment, adapt_teacher, find_segmenter
from pydfs._train.distill.fine_tuning import make_text_model
from pydfs._train.distill.selection import (
    MAX_LENGTH,
    RawSentence,
    read_raw_sentences,
    select_sentences,
    text_key,
    text_keys,
)
from pydfs._train.examples import Example
from pydfs._train.options import TrainOptions
from pydfs._train.progress import Progress
from pydfs._train.sparse.pipeline import train_sparse
from pydfs._train.treebank import read_sentences

_WORDS, _SHIPPED_TEACHERS_WORDS = 10_000_000, 1_000_000
_SENTENCES_IN_PART = 2000
_TIMED_WORDS = 600  # for each thread
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class LabelConfig:
    teacher: Path | None  # None adapts the shipped teacher to the treebank.
    cache: Path
    words: int | None = None
    architectures: Sequence[type[Network]] = (BiaffineParser,)  # The teacher is one of these.
    treebank: str | None = None  # One that the shipped teacher knows, to use it without adapting.


def label_raw_text(
    options: TrainOptions,
    config: LabelConfig,
    gold: Sequence[Example] = (),
    student_seconds: Callable[[int], float] | None = None,
) -> TrainOptions:
    """Select and label raw sentences. Return the options with their file in ``model_labelled``.

    ``gold`` stands in for the options' files. ``student_seconds`` estimates the time of the
    training that follows, from the number of labelled words.
    """
    device = choose_device(options.device)
    if not gold:
        trees, _ = read_sentences(options.files, None, options.encoding, not options.multiple_roots)
        gold = [Example(sentence.words) for sentence in trees]
    tokenizer = make_text_model(dataclasses.replace(options, model_labelled=()))
    if config.teacher:
        source, resegment = config.teacher, None
        teacher = folder.load(source, device, config.architectures)
        selected = _select(tokenizer, options, gold, config.words or _WORDS)
    else:
        credit = " ".join(filter(None, [options.credit, f"Labels: {shipped.credit()}."]))
        options = dataclasses.replace(options, credit=credit)
        selected = _select(tokenizer, options, gold, config.words or _SHIPPED_TEACHERS_WORDS)
        announce = functools.partial(_announce, selected, student_seconds)
        source, teacher = _shipped_teacher(gold, options, config, announce)
        resegment = _segmenter(tokenizer, options, gold, device)
    tagger = None
    if teacher.reads_tags:
        gold_only = dataclasses.replace(options, raw_text=(), model_labelled=(), learner="softmax")
        tagger = train_sparse(gold_only)

    config.cache.mkdir(parents=True, exist_ok=True)
    output, progress = config.cache / "model-labelled.conllu.xz", Progress(1)
    weights = folder.weights_digest(source) + (config.treebank or "").encode()
    with open_atomically(output) as file, progress.phase("Labelling", len(selected), "sentences"):
        for start in range(0, len(selected), _SENTENCES_IN_PART):
            part = selected[start : start + _SENTENCES_IN_PART]
            sentences = [sentence_from_columns(one.forms) for one in part]
            if tagger:
                sentences = list(tagger.parse_all(sentences))
            name = hashlib.sha256(weights + as_conllu(sentences)).hexdigest()[:32]
            cached = config.cache / f"{name}.conllu.xz"
            if not _is_intact(cached):
                if resegment:
                    sentences = list(map(sentence_from_columns, resegment(part)))
                labelled = as_conllu(inference.parse(teacher, sentences, soft_targets=True))
                cached.write_bytes(lzma.compress(labelled, preset=3))
            file.write(cached.read_bytes())
            progress.advance(len(part))
    return dataclasses.replace(options, model_labelled=(*options.model_labelled, output))


def _shipped_teacher(
    gold: Sequence[Example],
    options: TrainOptions,
    config: LabelConfig,
    announce: Callable[[Network, float], None],
) -> tuple[Path, Network]:
    """Return the teacher, and the folder of its weights."""
    device = choose_device(options.device)
    if not config.treebank:
        source = adapt_teacher(gold, options, config.cache, device, announce)
        return source, folder.load(source, device)
    teacher = folder.load_adapted(shipped.find(), device)
    if config.treebank not in teacher.outputs.treebanks:
        raise InputError(f"the teacher has not learned {config.treebank}, so it must be adapted")
    teacher.use(config.treebank)
    return shipped.find(), teacher


def _segmenter(
    tokenizer: _core.Archive, options: TrainOptions, gold: Sequence[Example], device: torch.device
) -> Resegment | None:
    """Only a dev file can show that the tokenizer is better, since it has learned the rest."""
    if options.dev is None:
        return find_segmenter(gold, options.language, device)

    def tokenize(text: str) -> list[str]:
        read = iter([text.encode(), b""]).__next__
        sentences = read_stream(_core.TokenizedText(tokenizer, read, "<dev>").read, "<dev>")
        return [word.form for sentence in sentences for word in sentence]

    dev = [Example(one.words) for one in read_conllu(options.dev, encoding=options.encoding) if one]
    return find_segmenter(dev, options.language, device, tokenize)


def _select(
    tokenizer: _core.Archive, options: TrainOptions, gold: Sequence[Example], words: int
) -> list[RawSentence]:
    raw = read_raw_sentences(tokenizer, options)
    source = source_name(options.raw_text[0])
    if labelled := text_keys(options.model_labelled, options.encoding):
        raw = [sentence for sentence in raw if text_key(sentence.forms) not in labelled]
        if not raw:
            raise InputError(f"{source}:1: the model-labelled files have every sentence already")
    selected = select_sentences(raw, [example.words for example in gold], words, options.seed)
    if not selected:
        raise InputError(f"{source}:1: every sentence has over {MAX_LENGTH} words")
    return selected


def _announce(
    selected: Sequence[RawSentence],
    student_seconds: Callable[[int], float] | None,
    teacher: Network,
    adaptation_seconds: float,
) -> None:
    """Log how long each step should take, at the speeds that this machine has now."""
    words = sum(len(one.forms) for one in selected)
    # Labelling batches sentences of one length, so a mixed sample would mostly time its padding.
    typical = sum(len(one.forms) ** 2 for one in selected) / words
    nearest = sorted(selected, key=lambda one: abs(len(one.forms) - typical))
    count = math.ceil(_TIMED_WORDS * torch.get_num_threads() / typical)
    sample = [sentence_from_columns(one.forms).words for one in nearest[:count]]
    inference.predict(teacher, sample)  # The first call merges the adapters, and compiles kernels.
    start = time.perf_counter()
    inference.predict(teacher, sample)
    labelling = (time.perf_counter() - start) * words / sum(map(len, sample))
    steps = {"to adapt the teacher": adaptation_seconds, f"to label {words:,} words": labelling}
    if student_seconds:
        steps["to train the student"] = student_seconds(words)
    minutes = {name: max(round(seconds / 60), 1) for name, seconds in steps.items()}
    _log.info(
        "this should take about %d minutes: %s. If you stop it, the same command resumes it",
        sum(minutes.values()),
        ", ".join(f"{number} {name}" for name, number in minutes.items()),
    )


def as_conllu(sentences: Iterable[Sentence]) -> bytes:
    return "".join(sentence.to_conllu() for sentence in sentences).encode()


def _is_intact(path: Path) -> bool:
    try:
        return bool(lzma.decompress(path.read_bytes()))
    except (OSError, lzma.LZMAError):
        return False
