"""What a learner is given."""

from typing import NamedTuple

from pydfs import _core
from pydfs._methods.wang.similarity import WordSpace
from pydfs._train.job import Job
from pydfs._train.treebank import Ids


class Task(NamedTuple):
    job: Job
    model: _core.SparseModel  # whose arcs have no weights yet
    sentences: Ids
    space: WordSpace
    raw: Ids  # tagged sentences without trees
