"""Run a neural parser over sentences."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence, with_words
from pydfs._base.threads import map_in_order
from pydfs._base.word import Word
from pydfs._teacher.batch import Array, Batch, group_by_length
from pydfs._teacher.devices import fast_products, single_threaded
from pydfs._teacher.network import Network, Prediction
from pydfs._teacher.vocabulary import OUTSIDE, Words

_BATCH_SIZE, _GPU_BATCH_SIZE = 1500, 16_000
_SENTENCES_SORTED_TOGETHER = 8000


def predict(network: Network, sentences: Sequence[Words]) -> list[Prediction]:
    if (longest := max(map(len, sentences), default=0)) > _core.MAX_WHOLE_WORDS:
        raise InputError(f"a sentence has {longest} words; the limit is {_core.MAX_WHOLE_WORDS}")
    if network.training:
        network.eval()
    is_on_cpu = network.device.type == "cpu"
    lengths = np.array([network.input_length(sentence) for sentence in sentences])
    batches = group_by_length(lengths, _BATCH_SIZE if is_on_cpu else _GPU_BATCH_SIZE)

    def run(numbers: Array) -> list[Prediction]:
        batch = Batch([sentences[at] for at in numbers], network.vocabulary, network.device)
        with torch.no_grad(), network.mixed_precision():
            return network.predict(batch)

    # A batch for each core scales better than all cores in each product, and fixes the last bits.
    with single_threaded() as threads, fast_products(network.device):
        found = itertools.chain(*map_in_order(run, batches, threads if is_on_cpu else 1))
    predictions = dict(zip(itertools.chain(*batches), found, strict=True))
    return [predictions[number] for number in range(len(sentences))]


def parse(
    network: Network, sentences: Iterable[Sentence], retag: bool = False, soft_targets: bool = False
) -> Iterator[Sentence]:
    """Yield the sentences in order. With ``soft_targets``, MISC also gets the second choices."""
    source = iter(sentences)
    while some := list(itertools.islice(source, _SENTENCES_SORTED_TOGETHER)):
        predictions = iter(predict(network, [sentence.words for sentence in some if sentence]))
        for sentence in some:
            if sentence:
                words = _annotate(sentence.words, next(predictions), retag, soft_targets)
                sentence = with_words(sentence, words)
            yield sentence


def _annotate(words: Words, found: Prediction, retag: bool, soft_targets: bool) -> Iterator[Word]:
    for at, word in enumerate(words):
        if found.tags and (retag or not (word.upos or word.xpos)):
            upos, xpos, feats = found.tags[at]
            word = word._replace(upos=upos or None, xpos=xpos or None, feats=feats or None)
        misc = word.misc.split("|") if word.misc else []
        if found.entities:
            misc = [item for item in misc if not item.startswith("NE=")]
            if found.entities[at] != OUTSIDE:
                misc.append(f"NE={found.entities[at]}")
        if soft_targets and found.second_choices:
            misc += found.second_choices[at]
        misc_column = "|".join(misc) or None
        yield word._replace(head=found.heads[at], deprel=found.labels[at], misc=misc_column)
