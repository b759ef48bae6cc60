"""Predict XPOS and FEATS, however many combinations of them a treebank has.

The layer scores attributes, such as one feature or one part of a compound XPOS. A tag's score is
the sum of its attributes' scores, so rare tags learn from all that share their attributes.
"""

import collections
import itertools

import torch
from torch import nn

from pydfs._teacher.attributes import tag_attributes
from pydfs._teacher.network import IMPOSSIBLE
from pydfs._teacher.vocabulary import Tag, Vocabulary, coarse_tag, numbered
from pydfs._train.student.products import linear
from pydfs._train.student.quantization import QuantizedLinear

# A tag with this share of its coarse tag's words is also an attribute of its own.
_FREQUENT_SHARE = 0.01


def _attributes_of(tag: Tag, is_frequent: bool) -> list[str]:
    return tag_attributes(tag) + [f"tag {' '.join(tag)}"] * is_frequent


class Morphology(nn.Module):
    def __init__(self, vocabulary: Vocabulary, inputs: int) -> None:
        super().__init__()
        counts = dict(zip(vocabulary.tags, vocabulary.counts["tag"].values(), strict=True))
        totals: collections.Counter[str] = collections.Counter()
        for tag, count in counts.items():
            totals[coarse_tag(tag)] += count
        by_tag = [
            _attributes_of(tag, count >= _FREQUENT_SHARE * totals[coarse_tag(tag)])
            for tag, count in counts.items()
        ]
        self.names = numbered(dict.fromkeys(itertools.chain(*by_tag)))
        # The parser regroups the rows by coarse tag, so only whole columns are worth pruning.
        outputs = len(self.names)
        self.output = QuantizedLinear(inputs, outputs, 64, gain=0.2, block_rows=outputs)
        # The attributes of all the tags end to end, and where those of each tag start.
        attributes = [self.names[name] for name in itertools.chain(*by_tag)]
        starts = list(itertools.accumulate(map(len, by_tag), initial=0))
        self.attributes = nn.Buffer(torch.tensor(attributes))
        self.starts = nn.Buffer(torch.tensor(starts))
        self.coarse_of_tag = nn.Buffer(torch.tensor(vocabulary.coarse_of_tag))

    def sum_by_tag(self, by_attribute: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding_bag(
            self.attributes, by_attribute, self.starts[:-1], mode="sum"
        )

    def forward(self, vectors: torch.Tensor, coarse: torch.Tensor) -> torch.Tensor:
        """Score the tags that belong to each word's coarse tag."""
        weights = self.sum_by_tag(self.output.quantized())
        bias = self.sum_by_tag(self.output.bias[:, None])[:, 0]
        scores = linear(vectors, weights, bias)
        return scores.masked_fill(self.coarse_of_tag != coarse[..., None], IMPOSSIBLE)
