"""The table of words and their parts. A step of training touches only the rows that it uses."""

import torch
from torch import nn

from pydfs._student.arithmetic import linear, rounded
from pydfs._student.course import Course
from pydfs._student.layers import STREAM

_RARITY = 0.5  # A row with this many uses is hidden half the time.
_FIRST_SPREAD = 0.06


def share_hidden(uses: torch.Tensor) -> torch.Tensor:
    return (_RARITY / (_RARITY + uses)).float()


class Rows(nn.Module):
    """A row is its own values plus, for a whole word, a projection of its pretrained vector. So a
    word that only raw text has gets a useful row too."""

    def __init__(self, course: Course, width: int) -> None:
        super().__init__()
        uses = torch.tensor(course.uses)
        has_vector = torch.tensor(course.vector_of_row >= 0)
        own = torch.randn(len(uses), width) * _FIRST_SPREAD * ((uses > 0) & ~has_vector)[:, None]
        self.own, self.squares = nn.Buffer(own), nn.Buffer(torch.zeros(len(uses)))
        self.vectors = nn.Buffer(torch.tensor(course.vectors), persistent=False)
        self.vector_of_row = nn.Buffer(torch.tensor(course.vector_of_row), persistent=False)
        hidden = torch.where(has_vector | (uses == 0), share_hidden(uses), 0)
        self.hidden = nn.Buffer(hidden, persistent=False)
        self.projection = nn.Parameter(torch.randn(width, course.vectors.shape[1]) * 0.03)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        """The sum of each word's rows."""
        is_used = torch.zeros(len(self.own), dtype=torch.bool, device=rows.device)
        used = is_used.index_fill_(0, rows.flatten(), True).nonzero()[:, 0]
        places = torch.empty(len(self.own), dtype=torch.long, device=rows.device)
        places[used] = torch.arange(len(used), device=rows.device)
        own = self.own.index_select(0, used)
        if self.training:
            self._latest = used, own.requires_grad_()
            own = own * (torch.rand(len(used), device=rows.device) >= self.hidden[used])[:, None]
        taken = rows > 0
        counts = taken.sum(1)
        return nn.functional.embedding_bag(
            places[rows[taken]], self.table(used, own), counts.cumsum(0) - counts, mode="sum"
        )

    def table(self, used: torch.Tensor, own: torch.Tensor) -> torch.Tensor:
        numbers = self.vector_of_row[used]
        words = (numbers >= 0).nonzero()[:, 0]
        vectors = self.vectors.index_select(0, numbers[words]).float()
        return rounded(own.index_add(0, words, linear(vectors, self.projection)), STREAM, -127)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """AdaGrad with one sum for each row, after the latest batch's backward pass."""
        used, own = self._latest
        assert own.grad is not None
        squares = self.squares[used] = self.squares[used] + own.grad.square().mean(1)
        own.addcmul_(own.grad, (squares + 1e-10).rsqrt()[:, None], value=-rate)
        self.own.index_copy_(0, used, own)

    @torch.no_grad()
    def integers(self) -> torch.Tensor:
        every = torch.arange(len(self.own), device=self.own.device)
        return (self.table(every, self.own) * STREAM).to(torch.int8)
