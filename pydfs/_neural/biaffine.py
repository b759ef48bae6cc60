"""A biaffine parser (Dozat and Manning 2017) that reads words alone and predicts their tags too."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn.functional import cross_entropy

from pydfs import decode
from pydfs._neural.data import NO_TARGET, UNKNOWN, Batch, Vocabulary, Words
from pydfs._neural.encoders import BiLstm, Embeddings, Encoder, pick
from pydfs._neural.network import Network, Prediction, Rivals
from pydfs._neural.pretrained import PretrainedEncoder

_HIDDEN, _ARC_WIDTH, _LABEL_WIDTH = 256, 384, 256
_SPELLING = {"form": 100, "prefix": 24, "suffix": 48, "ending": 24, "shape": 12}


def _layer(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.LeakyReLU(0.1))


def words_in_context(vocabulary: Vocabulary, pretrained: PretrainedEncoder | None) -> BiLstm:
    words = pretrained or Embeddings(vocabulary, _SPELLING)
    return BiLstm(words, words.width, _HIDDEN, 0.15 if pretrained else 0.3)


class BiaffineParser(Network):
    def __init__(self, vocabulary: Vocabulary, encoder: Encoder) -> None:
        super().__init__(vocabulary)
        self.encoder = encoder
        width = encoder.width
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
        if vocabulary.entities:
            self.entity_tagger = nn.Linear(width, len(vocabulary.entities))

    def sizes(self, sentences: Sequence[Words]) -> list[int]:
        if isinstance(self.encoder.words, PretrainedEncoder):
            return self.encoder.words.count_pieces(sentences)
        return super().sizes(sentences)

    def _arc_scores(self, vectors: torch.Tensor, batch: Batch) -> torch.Tensor:
        """By sentence, word and head."""
        queries = self.biaffine(self.arc_modifier(vectors[:, 1:]))
        keys = self.arc_head(vectors)
        with torch.autocast(batch.device.type, enabled=False):
            scores: torch.Tensor = queries.float() @ keys.float().transpose(1, 2)
        positions = torch.arange(vectors.shape[1], device=batch.device)
        padding = positions > batch.length_column()[..., None]
        return scores.masked_fill(padding | (positions == positions[1:, None]), -1e4)

    def _label_scores(self, vectors: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        head, modifier = self.label_head(pick(vectors, heads)), self.label_modifier(vectors[:, 1:])
        scores: torch.Tensor = self.labeller(torch.cat([head, modifier, head * modifier], -1))
        return scores.float()

    def _tag_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        coarse = self.upos(vectors[:, 1:]).index_select(-1, self.get_buffer("upos_of_tag"))
        scores: torch.Tensor = self.tagger(vectors[:, 1:]).float() + coarse
        return scores

    def _upos_scores(self, tag_scores: torch.Tensor) -> torch.Tensor:
        """The log probability of all the tags of each UPOS together."""
        totals = tag_scores.new_full((*tag_scores.shape[:2], self.upos.out_features), 1e-20)
        return totals.index_add(-1, self.get_buffer("upos_of_tag"), tag_scores.softmax(-1)).log()

    def _entity_scores(self, vectors: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.entity_tagger(vectors[:, 1:])
        return scores.float()

    def loss(self, batch: Batch, first_pass: bool) -> torch.Tensor:
        heads, tags, upos = batch.heads(), batch.field("tag"), batch.field("upos")
        vectors = self.encoder(batch)
        tag_scores = self._tag_scores(vectors)
        upos_alone = (tags == UNKNOWN) & (upos != UNKNOWN)
        parts = [
            (self._arc_scores(vectors, batch), heads),
            (self._label_scores(vectors, heads.clamp(min=0)), batch.labels()),
            (tag_scores, torch.where(tags == UNKNOWN, NO_TARGET, tags - 1)),
            (self._upos_scores(tag_scores), torch.where(upos_alone, upos, NO_TARGET)),
        ]
        if self.vocabulary.entities:
            parts.append((self._entity_scores(vectors), batch.entities()))
        losses = [cross_entropy(s.flatten(0, 1), t.flatten(), reduction="sum") for s, t in parts]
        return torch.stack(losses).sum()

    def predict_entities(self, batch: Batch) -> list[list[int]]:
        rows = self._entity_scores(self.encoder(batch)).argmax(-1).tolist()
        return [row[:n] for row, n in zip(rows, batch.lengths, strict=True)]

    def predict(self, batch: Batch) -> list[Prediction]:
        vectors = self.encoder(batch)
        arc_scores = self._arc_scores(vectors, batch).log_softmax(-1)
        matrices = nn.functional.pad(arc_scores, (0, 0, 1, 0)).transpose(1, 2).cpu().numpy()
        trees = [
            decode.chu_liu_edmonds(matrix[: n + 1, : n + 1])
            for matrix, n in zip(matrices, batch.lengths, strict=True)
        ]
        heads = batch.pad(trees, 0)
        label_scores = self.possible_labels(self._label_scores(vectors, heads), heads)
        tag_scores = self._tag_scores(vectors)
        upos_scores = self._upos_scores(tag_scores)
        labels, upos = label_scores.argmax(-1), upos_scores.argmax(-1)
        other_upos = self.get_buffer("upos_of_tag") != upos[..., None]
        tags = tag_scores.masked_fill(other_upos, -torch.inf).argmax(-1)
        entities = self._entity_scores(vectors).argmax(-1) if self.vocabulary.entities else tags
        rivals = [_rivals(arc_scores, heads), _rivals(upos_scores, upos)]
        rivals.append(_rivals(label_scores, labels))
        choices = torch.stack([labels, tags, entities, *(choice for choice, _ in rivals)], 1)
        shares = torch.stack([share for _, share in rivals], 1)
        predictions = []
        for tree, numbers, odds in zip(
            trees, choices.cpu().numpy(), shares.cpu().numpy(), strict=True
        ):
            label, tag, entity, *others = numbers[:, : len(tree)].tolist()
            first, second, third = map(Rivals, others, odds[:, : len(tree)].tolist())
            names = entity if self.vocabulary.entities else None
            predictions.append(Prediction(tree, label, tag, names, (first, second, third)))
        return predictions


def _rivals(scores: torch.Tensor, chosen: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    best, rivals = scores.scatter(-1, chosen[..., None], -torch.inf).max(-1)
    return rivals, (best - scores.gather(-1, chosen[..., None])[..., 0]).sigmoid()
