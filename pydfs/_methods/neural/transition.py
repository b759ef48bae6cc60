"""Kiperwasser and Goldberg's (2016) greedy transition-based parser."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from pydfs._methods.neural.arc_hybrid import FEATURES, LEFT, RIGHT, SHIFT, Configurations, Ints
from pydfs._methods.neural.layers import hinge_loss, tagged_bilstm
from pydfs._teacher.batch import Batch
from pydfs._teacher.network import IMPOSSIBLE, Prediction
from pydfs._teacher.vocabulary import Vocabulary
from pydfs._train.data import MISSING, Targets
from pydfs._train.teacher import TrainableNetwork

_HIDDEN = 100
_AGGRESSIVE = 0.1  # The chance of following a wrong action that lost by less than the margin.


class TransitionParser(TrainableNetwork):
    """An action is a move with a label. One MLP scores the move, and another the pair."""

    kind = "transition"
    reads_tags = True
    learning_rate = 5e-3

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        labels = len(vocabulary.labels)
        self.encoder = tagged_bilstm(vocabulary)
        self.nothing = nn.Parameter(torch.zeros(self.encoder.width))
        self.hidden = nn.Linear(self.encoder.width, FEATURES * 2 * _HIDDEN)
        self.move_output = nn.Linear(_HIDDEN, 3)
        self.action_output = nn.Linear(_HIDDEN, 1 + 2 * labels)
        self._moves = np.array([SHIFT, *[LEFT] * labels, *[RIGHT] * labels])
        self._labels = np.array([0, *range(labels), *range(labels)])
        self._allowed = np.array(vocabulary.allowed_labels)[:, self._labels]

    def _project(self, batch: Batch) -> torch.Tensor:
        """Precompute each word's input to the hidden layers in each of its four roles."""
        vectors = self.encoder(batch)
        vectors = torch.cat([vectors, self.nothing.expand(len(vectors), 1, -1)], 1)
        projected: torch.Tensor = self.hidden(vectors).unflatten(-1, (FEATURES, -1))
        return projected

    def _scores(self, projected: torch.Tensor, rows: Ints, features: Ints) -> torch.Tensor:
        width = projected.shape[1]
        places = (rows[:, None] * width + features % width) * FEATURES + np.arange(FEATURES)
        indices = torch.as_tensor(places, device=projected.device)
        summed = nn.functional.embedding_bag(indices, projected.flatten(0, 2), mode="sum")
        for_move, for_action = torch.tanh(summed).chunk(2, -1)
        return torch.add(self.move_output(for_move)[:, self._moves], self.action_output(for_action))

    def _legal_actions(self, state: Configurations) -> NDArray[np.bool_]:
        to_root = (state.features()[:, -1:] == 0) & (self._moves == LEFT)
        fits = np.where(to_root, self._allowed[1], self._allowed[0]) | (self._moves == SHIFT)
        legal: NDArray[np.bool_] = state.legal()[:, self._moves] & fits
        return legal

    @torch.no_grad()
    def _legal_scores(
        self, projected: torch.Tensor, state: Configurations, legal: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        scores = self._scores(projected, state.rows, state.features()).cpu().numpy()
        return np.where(legal, scores, IMPOSSIBLE)

    def _action_costs(self, state: Configurations, heads: Ints, labels: Ints) -> Ints:
        _, second, top, front = state.features().T
        new_heads = np.where(self._moves == LEFT, front[:, None], second[:, None])
        head, label = heads[state.rows, top, None], labels[state.rows, top, None]
        gold_arc = (self._moves != SHIFT) & (new_heads == head) & (label != MISSING)
        costs: Ints = state.costs(heads)[:, self._moves] + (gold_arc & (self._labels != label))
        return costs

    def loss(self, batch: Batch, targets: Targets, epoch: int) -> torch.Tensor:
        projected = self._project(batch)
        heads, labels = (
            np.pad(
                best.where(mask, MISSING).cpu().numpy(), ((0, 0), (1, 0)), constant_values=MISSING
            )
            for best, mask, *_ in (targets.head, targets.label)
        )
        state = Configurations(batch.lengths)
        steps = []
        for aggressive in (torch.rand(2 * max(batch.lengths), len(heads)) < _AGGRESSIVE).numpy():
            legal = self._legal_actions(state)
            scores = self._legal_scores(projected, state, legal)
            costs = np.where(legal, self._action_costs(state, heads, labels), -IMPOSSIBLE)
            right = legal & (costs == costs.min(1, keepdims=True))
            good, bad = np.where(right, scores, IMPOSSIBLE), np.where(right, IMPOSSIBLE, scores)
            lead = good.max(1) - bad.max(1)
            close = right.any(1) & (lead < 1)
            steps.append([part[close] for part in (state.rows, state.features(), legal, right)])
            explores = (lead < aggressive) & (epoch > 0)
            actions = np.where(explores, bad.argmax(1), good.argmax(1))
            state.apply(self._moves[actions], self._labels[actions])
        # Only the steps that broke the margin are scored again, at once and with gradients.
        rows, features, legal, right = map(np.concatenate, zip(*steps, strict=True))
        illegal, wanted = (torch.as_tensor(mask, device=batch.device) for mask in (~legal, right))
        rescored = self._scores(projected, rows, features).masked_fill(illegal, IMPOSSIBLE)
        return hinge_loss(rescored, wanted)

    def predict(self, batch: Batch) -> list[Prediction]:
        projected = self._project(batch)
        state = Configurations(batch.lengths)
        for _ in range(2 * max(batch.lengths)):
            actions = self._legal_scores(projected, state, self._legal_actions(state)).argmax(1)
            state.apply(self._moves[actions], self._labels[actions])
        rows = zip(
            state.heads[:, 1:].tolist(), state.labels[:, 1:].tolist(), batch.lengths, strict=True
        )
        return [Prediction(heads[:n], self.label_names(labels[:n])) for heads, labels, n in rows]
