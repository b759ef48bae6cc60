"""The arc-hybrid transition system and its dynamic oracle, for a batch of sentences at once.

Words count from 1. The root, 0, waits at the end of the buffer, and takes only the last word left.
"""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
SHIFT, LEFT, RIGHT = range(3)
NOTHING = -1  # This stands below the bottom of the stack.
FEATURES = 4


class Configurations:
    def __init__(self, lengths: list[int]) -> None:
        self.lengths = np.array(lengths)
        self.rows = np.arange(len(lengths))
        width = max(lengths) + 1
        self.heads = np.zeros((len(lengths), width), int)
        self.labels = np.zeros_like(self.heads)
        self._stacks = np.full((len(lengths), width + 3), NOTHING)
        self._on_stack = np.zeros(self.heads.shape, bool)
        self._depths = np.zeros(len(lengths), int)
        self._next = np.ones(len(lengths), int)

    def features(self) -> Ints:
        """Return the top three words of each stack, topmost last, and the front of its buffer."""
        stack = self._stacks[self.rows[:, None], self._depths[:, None] + np.arange(3)]
        return np.column_stack([stack, np.where(self._next > self.lengths, 0, self._next)])

    def legal(self) -> NDArray[np.bool_]:
        """The result is indexed by sentence and move. A finished sentence has no legal move."""
        more, depths = self._next <= self.lengths, self._depths
        return np.column_stack([more, np.where(more, depths > 0, depths == 1), depths > 1])

    def costs(self, gold: Ints) -> Ints:
        """Count the gold arcs that each move rules out. ``gold`` is negative where unknown."""
        _, second, top, front = self.features().T
        in_buffer = np.arange(gold.shape[1]) >= self._next[:, None]
        orphans = ((gold == top[:, None]) & in_buffer).sum(1)
        head = gold[self.rows, top]
        head_ahead = (head == 0) | (head >= self._next)
        own_head = gold[self.rows, front]
        buried = self._on_stack[self.rows, own_head.clip(0)] & (own_head != top)
        return np.column_stack(
            [
                ((gold == front[:, None]) & self._on_stack).sum(1) + buried,
                orphans + ((head == second) | (head_ahead & (head != front))),
                orphans + head_ahead,
            ]
        )

    def apply(self, moves: Ints, labels: Ints) -> None:
        _, second, top, front = self.features().T
        active = self.legal().any(1)
        pushed, popped = active & (moves == SHIFT), active & (moves != SHIFT)
        self._stacks[pushed, self._depths[pushed] + 3] = front[pushed]
        self._on_stack[pushed, front[pushed]] = True
        self._on_stack[popped, top[popped]] = False
        self.heads[popped, top[popped]] = np.where(moves == LEFT, front, second)[popped]
        self.labels[popped, top[popped]] = labels[popped]
        self._depths += pushed.astype(int) - popped
        self._next += pushed
