"""Run a network over sentences."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch

from pydfs._errors import InputError
from pydfs._neural.biaffine import BiaffineParser
from pydfs._neural.data import Batch, Words, group_by_length
from pydfs._neural.network import Network, Prediction
from pydfs._sentence import Sentence, Word, with_words

_BATCH_WORDS = 1500
_SENTENCES_SORTED_TOGETHER = 4000
_NEGLIGIBLE = 0.02


def choose_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"PyTorch has no device {name!r} here; try --device cpu") from None
    return device


def fast_arithmetic(network: Network) -> contextlib.AbstractContextManager[Any]:
    """Bfloat16 for the large networks, where the hardware has it."""
    device = network.label_penalties.device
    on_cpu = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    native = {"cuda": torch.cuda.is_bf16_supported, "cpu": on_cpu}.get(device.type)
    if isinstance(network, BiaffineParser) and native and native():
        return torch.autocast(device.type, torch.bfloat16)
    return contextlib.nullcontext()


def predict(network: Network, sentences: Sequence[Words]) -> list[Prediction]:
    network.eval()
    device = network.label_penalties.device
    found: dict[int, Prediction] = {}
    with torch.no_grad(), fast_arithmetic(network):
        for numbers in group_by_length(sentences, _BATCH_WORDS):
            batch = Batch([sentences[number] for number in numbers], network.vocabulary, device)
            found.update(zip(numbers, network.predict(batch), strict=True))
    return [found[number] for number in range(len(sentences))]


def parse(
    network: Network, sentences: Iterable[Sentence], *, retag: bool = False, rivals: bool = False
) -> Iterator[Sentence]:
    """Lazily and in order. With ``rivals``, MISC holds each word's likeliest other head."""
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
    notes = _rivals(prediction) if rivals else {}
    for at, word in enumerate(words):
        changes: dict[str, Any] = {
            "head": prediction.heads[at],
            "deprel": vocabulary.labels[prediction.labels[at]],
        }
        if prediction.tags is not None and (retag or not (word.upos or word.xpos)):
            tag = vocabulary.tags[prediction.tags[at]].split("\t")
            changes.update(zip(("upos", "xpos", "feats"), tag, strict=True))
        if at in notes:
            changes["misc"] = "|".join(filter(None, (word.misc, notes[at])))
        yield word._replace(**changes)


def _rivals(prediction: Prediction) -> dict[int, str]:
    if prediction.probabilities is None:
        return {}
    chosen = torch.tensor(prediction.heads)[:, None]
    odds, heads = prediction.probabilities.scatter(1, chosen, 0).max(1)
    shares = odds / (odds + prediction.probabilities.gather(1, chosen)[:, 0])
    pairs = enumerate(zip(heads.tolist(), shares.tolist(), strict=True))
    return {at: f"Rival={head}:{100 * p:.0f}" for at, (head, p) in pairs if p >= _NEGLIGIBLE}
