"""A biaffine parser (Dozat and Manning 2017) that reads words alone and predicts their tags too."""

import torch
from torch import nn
from torch.nn.functional import cross_entropy

from pydfs import decode
from pydfs._neural.data import NO_TARGET, UNKNOWN, Batch, Vocabulary
from pydfs._neural.encoders import BiLstm, Embeddings, pick
from pydfs._neural.network import Network, Prediction
from pydfs._neural.pretrained import PretrainedEncoder

_HIDDEN, _ARC_WIDTH, _LABEL_WIDTH = 256, 384, 256
_SPELLING = {"form": 100, "prefix": 24, "suffix": 48, "ending": 24, "shape": 12}


def _layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.LeakyReLU(0.1))


class BiaffineParser(Network):
    def __init__(self, vocabulary: Vocabulary, pretrained: PretrainedEncoder | None) -> None:
        super().__init__(vocabulary)
        words = pretrained or Embeddings(vocabulary, _SPELLING)
        self.encoder = BiLstm(words, words.width, _HIDDEN, 0.15 if pretrained else 0.3)
        width = self.encoder.width
        self.arc_head, self.arc_modifier = (_layer(width, _ARC_WIDTH) for _ in range(2))
        self.biaffine = nn.Linear(_ARC_WIDTH, _ARC_WIDTH)
        nn.init.zeros_(self.biaffine.weight)
        self.label_head, self.label_modifier = (_layer(width, _LABEL_WIDTH) for _ in range(2))
        self.labeller = nn.Linear(3 * _LABEL_WIDTH, len(vocabulary.labels))
        self.tagger = nn.Linear(width, len(vocabulary.tags))
        # A tag's score includes its UPOS's, so that rare tags learn from their commoner kin.
        self.upos = nn.Linear(width, len(vocabulary.counts["upos"]) + 1)
        upos = [vocabulary.ids["upos"][tag.partition("\t")[0]] for tag in vocabulary.tags]
        self.register_buffer("upos_of_tag", torch.tensor(upos), persistent=False)

    def _arc_scores(self, vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        """By sentence, word and head."""
        queries = self.biaffine(self.arc_modifier(vectors[:, 1:]))
        keys = self.arc_head(vectors)
        with torch.autocast(batch.device.type, enabled=False):
            scores: torch.Tensor = queries.float() @ keys.float().transpose(1, 2)
        positions = torch.arange(vectors.shape[1], device=batch.device)
        padding = positions > torch.tensor(batch.lengths, device=batch.device)[:, None, None]
        return scores.masked_fill(padding | (positions == positions[1:, None]), -1e4)

    def _label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        head, modifier = self.label_head(pick(vectors, heads)), self.label_modifier(vectors[:, 1:])
        scores: torch.Tensor = self.labeller(torch.cat([head, modifier, head * modifier], -1))
        return scores.float()

    def _tag_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        coarse = self.upos(vectors[:, 1:]).index_select(-1, self.get_buffer("upos_of_tag"))
        scores: torch.Tensor = self.tagger(vectors[:, 1:]).float() + coarse
        return scores

    def loss(self, batch: Batch, first_pass: bool) -> torch.Tensor:
        vectors = self.encoder(batch)
        heads, tags = batch.heads(), batch.field("tag")
        parts = (
            (self._arc_scores(vectors, batch), heads),
            (self._label_scores(vectors, heads.clamp(min=0)), batch.labels()),
            (self._tag_scores(vectors), torch.where(tags == UNKNOWN, NO_TARGET, tags - 1)),
        )
        losses = [cross_entropy(s.flatten(0, 1), t.flatten(), reduction="sum") for s, t in parts]
        return torch.stack(losses).sum()

    def predict(self, batch: Batch) -> list[Prediction]:
        vectors = self.encoder(batch)
        scores = self._arc_scores(vectors, batch).log_softmax(-1).cpu()
        matrices = nn.functional.pad(scores, (0, 0, 1, 0)).transpose(1, 2).numpy()
        trees = [
            decode.chu_liu_edmonds(matrix[: n + 1, : n + 1])
            for matrix, n in zip(matrices, batch.lengths, strict=True)
        ]
        heads = batch.pad(trees, 0)
        labels = self.best_labels(self._label_scores(vectors, heads), heads)
        tags = self._tag_scores(vectors).argmax(-1).tolist()
        probabilities = scores.exp()
        return [
            Prediction(trees[row], labels[row][:n], tags[row][:n], probabilities[row, :n, : n + 1])
            for row, n in enumerate(batch.lengths)
        ]
