"""Run a network over sentences."""

import collections
import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import torch

from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence, Word, with_words
from pydfs._io.iob2 import well_formed
from pydfs._neural.biaffine import BiaffineParser
from pydfs._neural.data import Batch, Vocabulary, Words, group_by_length
from pydfs._neural.network import Network, Prediction

_BATCH_SIZE, _GPU_BATCH_SIZE = 1500, 16_000
_SENTENCES_SORTED_TOGETHER = 8000
_NEGLIGIBLE = 0.02

Result = TypeVar("Result")


def choose_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"PyTorch has no device {name!r} here; try --device cpu") from None
    if device.type == "cuda":
        # cuDNN's attention compiles a kernel for each shape, and every batch has a new one.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return device


def fast_arithmetic(network: Network) -> contextlib.AbstractContextManager[Any]:
    """Bfloat16 for the large networks, where the hardware has it."""
    if isinstance(network, BiaffineParser) and has_bfloat16(network.device):
        return torch.autocast(network.device.type, torch.bfloat16)
    return contextlib.nullcontext()


def has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def in_batches(
    network: Network, run: Callable[[Batch], list[Result]], sentences: Sequence[Words]
) -> list[Result]:
    """Apply one of the network's methods, and return its results in the sentences' order."""
    network.eval()
    size = _BATCH_SIZE if network.device.type == "cpu" else _GPU_BATCH_SIZE
    found: dict[int, Result] = {}
    with torch.no_grad(), fast_arithmetic(network):
        for numbers in group_by_length(network.sizes(sentences), size):
            batch = Batch([sentences[at] for at in numbers], network.vocabulary, network.device)
            found.update(zip(numbers, run(batch), strict=True))
    return [found[number] for number in range(len(sentences))]


def predict(network: Network, sentences: Sequence[Words]) -> list[Prediction]:
    return in_batches(network, network.predict, sentences)


def parse(
    network: Network, sentences: Iterable[Sentence], *, retag: bool = False, rivals: bool = False
) -> Iterator[Sentence]:
    """Lazily and in order. With ``rivals``, MISC holds the likeliest other head, UPOS and label."""
    source = iter(sentences)
    while some := list(itertools.islice(source, _SENTENCES_SORTED_TOGETHER)):
        predictions = iter(predict(network, [sentence.words for sentence in some if sentence]))
        for sentence in some:
            if sentence:
                words = _annotate(network, sentence.words, next(predictions), retag, rivals)
                sentence = with_words(sentence, words)
            yield sentence


def _annotate(
    network: Network, words: Words, prediction: Prediction, retag: bool, rivals: bool
) -> Iterator[Word]:
    vocabulary = network.vocabulary
    notes = _notes(vocabulary, prediction, rivals)
    for at, word in enumerate(words):
        tag: Sequence[str | None] = word[3:6]
        if prediction.tags is not None and (retag or not (word.upos or word.xpos)):
            tag = vocabulary.tags[prediction.tags[at]].split("\t")
        misc = word.misc
        if misc and prediction.entities and "NE=" in misc:
            misc = "|".join(item for item in misc.split("|") if not item.startswith("NE="))
        if at in notes:
            misc = "|".join([misc, *notes[at]] if misc else notes[at])
        head, label = prediction.heads[at], vocabulary.labels[prediction.labels[at]]
        yield Word._make((*word[:3], *tag, head, label, word.deps, misc or None, *word[10:]))


def _notes(vocabulary: Vocabulary, prediction: Prediction, rivals: bool) -> dict[int, list[str]]:
    """What to add to MISC, by word."""
    notes = collections.defaultdict(list)
    if prediction.entities:
        for at, tag in enumerate(well_formed(vocabulary.entities[n] for n in prediction.entities)):
            if tag != "O":
                notes[at].append(f"NE={tag}")
    if rivals and prediction.rivals:
        names: dict[str, Sequence[object]] = {
            "Rival": range(len(prediction.heads) + 1),
            "RivalUpos": ["_", *vocabulary.counts["upos"]],
            "RivalLabel": vocabulary.labels,
        }
        for key, (choices, shares) in zip(names, prediction.rivals, strict=True):
            for at, share in enumerate(shares):
                if share >= _NEGLIGIBLE:
                    notes[at].append(f"{key}={names[key][choices[at]]}:{100 * share:.0f}")
    return notes
