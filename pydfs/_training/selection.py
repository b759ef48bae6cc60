"""Choose the raw sentences that are worth a teacher's time."""

import numpy as np

from pydfs import _core
from pydfs._train.treebank import Ids, Treebank

_LONGEST = 80  # Longer ones are mostly lists, or sentences that were not split.
_PREFERENCE = 3.0


def choose_sentences(treebank: Treebank, raw: _core.Corpus, words: int, seed: int) -> Ids:
    """A sample without repeats that leans towards the treebank's vocabulary (Moore and Lewis 2010).

    Asking for more words only adds sentences at the end, so labels already made stay useful.
    """
    lengths = raw.counts()[:, 0]
    starts = lengths.cumsum() - lengths
    keys = _core.form_keys(raw.forms())[_core.Sample(raw, list(range(len(raw))), False).form_ids()]
    gold_keys = _core.form_keys(treebank.corpus.forms())[treebank.sample(treebank.train).form_ids()]
    _, types = np.unique(np.concatenate([keys, gold_keys]), return_inverse=True)
    in_raw, in_gold = (
        np.bincount(part, minlength=types.max() + 1) / len(part)
        for part in np.split(types, [len(keys)])
    )
    raw_types = types[: len(keys)]
    leaning = np.log(0.5 + 0.5 * in_gold[raw_types] / in_raw[raw_types])
    scores = _PREFERENCE * np.add.reduceat(leaning, starts) / np.sqrt(lengths + 5) / 2
    rng = np.random.default_rng(seed % 2**64)
    order = np.argsort(-(scores + rng.gumbel(size=len(raw))), kind="stable")

    places = np.arange(len(keys)) - np.repeat(starts, lengths)
    factors = rng.integers(1, 2**63, lengths.max(), np.uint64)
    _, firsts = np.unique(np.add.reduceat(keys * factors[places], starts), return_index=True)
    order = order[np.isin(order, firsts) & (lengths[order] <= _LONGEST)]
    chosen: Ids = order[lengths[order].cumsum() - lengths[order] < words].astype(np.int32)
    return chosen
