"""A teacher for machines without a GPU: a biaffine parser over a frozen encoder's vectors.

It first learns trees, UPOS and entities from many languages at once. Each language then goes on
from those weights.
"""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import nn

from language_build.frozen import FrozenWords
from pydfs._neural.biaffine import BiaffineParser
from pydfs._neural.data import Batch, Vocabulary, Words, group_by_length
from pydfs._neural.encoders import Encoder
from pydfs._neural.parsing import fast_arithmetic
from pydfs._student.arithmetic import linear
from pydfs._student.layers import BiLstm, Dropout
from pydfs._student.muon import Muon
from pydfs._train.progress import Progress

_WIDTH, _LAYERS, _DROPOUT = 320, 2, 0.25
_WARM_UP, _DECAY = 0.04, 0.1
# A treebank of this many words is drawn once in a round, and others by the root of their size.
_TYPICAL_WORDS, _MOST_COPIES = 100_000, 2


class _Context(Encoder):
    """The student's kind of BiLSTM, which the core trains quickly, with residual links."""

    def __init__(self, words: FrozenWords) -> None:
        super().__init__()
        self.words, self.width = words, _WIDTH
        self.narrow = nn.Linear(words.width, _WIDTH)
        self.layers = nn.ModuleList(BiLstm(_WIDTH, _WIDTH // 2, 128) for _ in range(_LAYERS))
        self.root = nn.Parameter(torch.randn(_WIDTH) * 0.5)
        self.dropout = Dropout(_DROPOUT)

    def forward(self, batch: Batch) -> torch.Tensor:
        lengths = torch.tensor(batch.lengths, device=batch.device)
        with torch.autocast(batch.device.type, enabled=False):
            vectors = linear(self.dropout(self.words(batch)), self.narrow.weight, self.narrow.bias)
            for layer in self.layers:
                read = self.dropout(nn.functional.layer_norm(vectors, (_WIDTH,)))
                vectors = vectors + 3 * layer(read, lengths)
            vectors = self.dropout(nn.functional.layer_norm(vectors, (_WIDTH,)))
        present = torch.arange(max(batch.lengths), device=batch.device) < lengths[:, None]
        padded = vectors.new_zeros(*present.shape, _WIDTH).index_put((present,), vectors)
        return torch.cat([self.root.expand(len(padded), 1, -1), padded], 1)


def new_teacher(vocabulary: Vocabulary, words: FrozenWords) -> BiaffineParser:
    torch.manual_seed(0)
    return BiaffineParser(vocabulary, _Context(words)).to(words.centre.device)


def universal(words: Words) -> Words:
    """Without what belongs to one language: XPOS, FEATS and the subtypes of labels."""
    return [
        word._replace(xpos=None, feats=None, deprel=word.deprel and word.deprel.partition(":")[0])
        if word.deprel
        else word._replace(feats="?")
        for word in words
    ]


@torch.no_grad()
def inherit(teacher: BiaffineParser, shared: BiaffineParser) -> None:
    """Outputs are matched by name, and a label starts from its universal one."""
    own, theirs = teacher.vocabulary, shared.vocabulary
    sources = {
        "labeller": [theirs.label_ids.get(label.partition(":")[0], 0) for label in own.labels],
        "upos": [0, *(theirs.ids["upos"].get(upos, 0) for upos in own.counts["upos"])],
        "entity_tagger": [theirs.entities.index(x) for x in own.entities if x in theirs.entities],
    }
    weights = dict(shared.named_parameters())
    for name, values in teacher.named_parameters():
        part = name.partition(".")[0]
        if part == "tagger":
            values.zero_()
        elif part not in sources:
            values.copy_(weights[name])
        elif len(sources[part]) == len(values):
            values.copy_(weights[name][sources[part]])


def balanced(treebanks: Sequence[Sequence[Words]], rng: random.Random) -> list[Words]:
    """One round of sentences from all the treebanks."""
    chosen: list[Words] = []
    for own in treebanks:
        times = min((_TYPICAL_WORDS / sum(map(len, own))) ** 0.5, _MOST_COPIES)
        chosen += rng.sample([*own] * _MOST_COPIES if times > 1 else own, round(times * len(own)))
    return chosen


def train(
    teacher: BiaffineParser, passes: Sequence[Sequence[Words]], batch_words: int, rate: float
) -> None:
    inner = (teacher.encoder, teacher.arc_head, teacher.arc_modifier)
    hidden = [p for part in inner for p in part.parameters() if p.dim() == 2]
    rest = [p for p in teacher.parameters() if p not in set(hidden)]
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(rest, rate, (0.9, 0.98), fused=True),
        Muon(hidden, rate, _DECAY),
    ]
    batches, progress = list(_batches(passes, batch_words)), Progress(1)
    with progress.phase("Teacher", len(batches), "batches"):
        for step, sentences in enumerate(batches):
            along = (step + 0.5) / len(batches)
            batch = Batch(sentences, teacher.vocabulary, teacher.device)
            with fast_arithmetic(teacher.train()):
                loss = teacher.loss(batch, False) / batch_words
            teacher.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(teacher.parameters(), 1.0, foreach=True)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = rate * min(along / _WARM_UP, 1) * (1 - along)
                optimizer.step()
            progress.advance()


def _batches(passes: Sequence[Sequence[Words]], words: int) -> Iterator[list[Words]]:
    rng = random.Random(0)
    for sentences in passes:
        for numbers in group_by_length([*map(len, sentences)], words, rng):
            yield [sentences[at] for at in numbers]
