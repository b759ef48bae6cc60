"""A biaffine parser (Dozat and Manning 2017) that also predicts tags and named entities."""

from collections.abc import Sequence

import torch
from torch import nn

from pydfs import _core
from pydfs._io.iob2 import well_formed
from pydfs._teacher.batch import Batch
from pydfs._teacher.encoders import BiLstm, Embeddings, gather_positions
from pydfs._teacher.network import IMPOSSIBLE, Network, Prediction
from pydfs._teacher.pretrained import PretrainedEncoder
from pydfs._teacher.vocabulary import Vocabulary

_HIDDEN, _ARC_WIDTH, _LABEL_WIDTH = 256, 384, 256
_EMBEDDING_WIDTHS = {"form": 100, "prefix": 24, "suffix": 48, "ending": 24, "shape": 12}
_MIN_SECOND_SHARE = 0.02  # A less likely second choice is not reported.


def _layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.LeakyReLU(0.1))


class BiaffineParser(Network):
    kind = "biaffine"
    uses_bfloat16 = True

    def __init__(self, vocabulary: Vocabulary, pretrained: PretrainedEncoder | None) -> None:
        super().__init__(vocabulary, pretrained)
        words = pretrained or Embeddings(vocabulary, _EMBEDDING_WIDTHS)
        self.encoder = BiLstm(words, words.width, _HIDDEN, dropout=0.15 if pretrained else 0.3)
        width = self.encoder.width
        self.arc_head, self.arc_modifier = (_layer(width, _ARC_WIDTH) for _ in range(2))
        self.biaffine = nn.Linear(_ARC_WIDTH, _ARC_WIDTH)
        nn.init.zeros_(self.biaffine.weight)
        self.label_head, self.label_modifier = (_layer(width, _LABEL_WIDTH) for _ in range(2))
        self.labeller = nn.Linear(3 * _LABEL_WIDTH, len(vocabulary.labels))
        self.tagger = nn.Linear(width, len(vocabulary.tags))
        # A tag's score includes that of its UPOS, so that rare tags learn from frequent ones.
        self.upos = nn.Linear(width, len(vocabulary.counts["upos"]) + 1)
        upos_ids = [vocabulary.input_ids["upos"][upos or "_"] for upos, _, _ in vocabulary.tags]
        self.upos_of_tag = nn.Buffer(torch.tensor(upos_ids), persistent=False)
        if vocabulary.entities:
            self.entity_tagger = nn.Linear(width, len(vocabulary.entities))

    def arc_scores(self, vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        """The result is indexed by sentence, word and head."""
        queries = self.biaffine(self.arc_modifier(vectors[:, 1:]))
        keys = self.arc_head(vectors)
        with torch.autocast(batch.device.type, enabled=False):
            scores: torch.Tensor = queries.float() @ keys.float().transpose(1, 2)
        positions = torch.arange(vectors.shape[1], device=batch.device)
        padding = positions > batch.length_column()[..., None]
        return scores.masked_fill(padding | (positions == positions[1:, None]), IMPOSSIBLE)

    def label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        head = self.label_head(gather_positions(vectors, heads))
        modifier = self.label_modifier(vectors[:, 1:])
        scores: torch.Tensor = self.labeller(torch.cat([head, modifier, head * modifier], -1))
        return scores.float()

    def tag_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        upos = self.upos(vectors[:, 1:]).index_select(-1, self.upos_of_tag)
        scores: torch.Tensor = self.tagger(vectors[:, 1:]).float() + upos
        return scores

    def predict(self, batch: Batch) -> list[Prediction]:
        vocabulary, vectors = self.vocabulary, self.encoder(batch)
        arc_scores = self.arc_scores(vectors, batch).log_softmax(-1)
        matrices = nn.functional.pad(arc_scores, (0, 0, 1, 0)).mT.cpu().double().numpy()
        trees = [
            _core.chu_liu_edmonds(matrix[: n + 1, : n + 1], True)
            for matrix, n in zip(matrices, batch.lengths, strict=True)
        ]
        heads = batch.pad(trees)
        label_scores = self.mask_labels(self.label_scores(vectors, heads), heads)
        tag_scores = self.tag_scores(vectors)
        upos_scores = pool_scores(tag_scores, self.upos_of_tag, self.upos.out_features)
        labels, upos = label_scores.argmax(-1), upos_scores.argmax(-1)
        tags = tag_scores.masked_fill(self.upos_of_tag != upos[..., None], -torch.inf).argmax(-1)

        entities: list[list[int]] = [[] for _ in trees]
        if vocabulary.entities:
            entities = self.entity_tagger(vectors[:, 1:]).argmax(-1).tolist()
        seconds: list[list[list[str]]] = [[[] for _ in tree] for tree in trees]
        _add_second_choices(seconds, "Rival", range(vectors.shape[1]), arc_scores, heads)
        upos_names = ["_", *vocabulary.counts["upos"]]
        _add_second_choices(seconds, "RivalUpos", upos_names, upos_scores, upos)
        _add_second_choices(seconds, "RivalLabel", vocabulary.labels, label_scores, labels)
        label_rows, tag_rows = labels.tolist(), tags.tolist()
        return [
            Prediction(
                heads=trees[row],
                labels=self.label_names(label_rows[row][:length]),
                tags=[vocabulary.tags[tag] for tag in tag_rows[row][:length]],
                entities=well_formed(vocabulary.entities[tag] for tag in entities[row][:length]),
                second_choices=seconds[row],
            )
            for row, length in enumerate(batch.lengths)
        ]


def pool_scores(scores: torch.Tensor, group_of_class: torch.Tensor, groups: int) -> torch.Tensor:
    """Return the log probability of each group of classes."""
    totals = scores.new_full((*scores.shape[:-1], groups), 1e-20)
    return totals.index_add(-1, group_of_class, scores.softmax(-1)).log()


def _add_second_choices(
    items: list[list[list[str]]],
    key: str,
    names: Sequence[object],
    scores: torch.Tensor,
    chosen: torch.Tensor,
) -> None:
    """Append KEY=NAME:PERCENT for each word, with the second choice's share of the best two."""
    second_scores, seconds = scores.scatter(-1, chosen[..., None], -torch.inf).max(-1)
    shares = (second_scores - scores.gather(-1, chosen[..., None])[..., 0]).sigmoid()
    for sentence in zip(items, seconds.tolist(), shares.tolist(), strict=True):
        for word_items, second, share in zip(*sentence, strict=False):
            if share >= _MIN_SECOND_SHARE:
                word_items.append(f"{key}={names[second]}:{100 * share:.0f}")
