"""Score a treebank's tags and labels as sums of attributes that all treebanks share.

So `Case=Gen` or `obl` is learned from every language that has it, and a rare tag from all the tags
that share its parts.
"""

import collections
import itertools
import math
import re
from collections.abc import Iterable, Sequence

import torch
from torch import nn

from pydfs._teacher.vocabulary import Tag, Vocabulary, coarse_tag, numbered

OUTPUTS = ("label", "tag", "entity")
_MAX_NEW_ATTRIBUTES = 3500  # Tags that differ only in rarer ones are told apart by frequency.


def tag_attributes(tag: Tag) -> list[str]:
    """These are the coarse tag, each feature, and each part of a compound XPOS."""
    _, xpos, feats = tag
    parts = re.findall(r".[^+|]*", xpos)
    attributes = [f"coarse {coarse_tag(tag)}"]
    attributes += [f"xpos {place} {part}" for place, part in enumerate(parts)]
    attributes += [f"feature {feature}" for feature in feats.split("|") if feature]
    if len(parts) > 1:
        attributes.append(f"xpos last {parts[-1]}")
    return attributes


def _classes(vocabulary: Vocabulary, output: str) -> list[tuple[list[str], int]]:
    """Return each class's attributes and frequency. Only tags have their frequencies counted."""
    if output == "tag":
        counts = vocabulary.counts["tag"].values()
        return list(zip(map(tag_attributes, vocabulary.tags), counts, strict=True))
    if output == "label":
        return [([label, f"{label.partition(':')[0]}:*"], 1) for label in vocabulary.labels]
    return [([tag, f"*{tag[1:]}"], 1) for tag in vocabulary.entities]


def choose_attributes(
    vocabularies: Iterable[Vocabulary], output: str, known: Sequence[str] = ()
) -> list[str]:
    """Return the ``known`` attributes, and after them the most frequent new ones."""
    counts: collections.Counter[str] = collections.Counter()
    for vocabulary in vocabularies:
        for attributes, count in _classes(vocabulary, output):
            counts.update(dict.fromkeys(attributes, count))
    for name in known:
        del counts[name]
    return [*known, *(name for name, _ in counts.most_common(_MAX_NEW_ATTRIBUTES))]


class ClassScorer:
    """Turns the scores of attributes into those of one treebank's classes."""

    def __init__(
        self, vocabulary: Vocabulary, output: str, attributes: Sequence[str], device: torch.device
    ) -> None:
        ids, classes = numbered(attributes), _classes(vocabulary, output)
        bags = [[ids[name] for name in names if name in ids] for names, _ in classes]
        starts = list(itertools.accumulate(map(len, bags[:-1]), initial=0))
        self._attributes = torch.tensor(list(itertools.chain(*bags)), device=device).long()
        self._starts = torch.tensor(starts, device=device)
        self._priors = torch.tensor([math.log(max(n, 1)) for _, n in classes], device=device)

    def __call__(self, scores: torch.Tensor) -> torch.Tensor:
        by_attribute = scores.flatten(0, -2).float().T.contiguous()
        sums = nn.functional.embedding_bag(self._attributes, by_attribute, self._starts, mode="sum")
        return torch.unflatten(sums.T + self._priors, 0, scores.shape[:-1])
