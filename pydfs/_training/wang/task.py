"""What a learner is given."""

from typing import NamedTuple

from pydfs import _core
from pydfs._training.data import Ids
from pydfs._training.job import Job
from pydfs._training.wang.similarity import WordSpace


class Task(NamedTuple):
    job: Job
    model: _core.SparseModel  # whose arcs have no weights yet
    sentences: Ids
    space: WordSpace
    raw: Ids  # tagged sentences without trees
