"""The input of each of Wang's learners."""

from typing import NamedTuple

from pydfs import _core
from pydfs._methods.wang.similarity import WordSpace
from pydfs._train.job import Job
from pydfs._train.treebank import Ids


class Task(NamedTuple):
    job: Job
    model: _core.SparseModel  # Its arc weights are not trained yet.
    sentences: Ids
    space: WordSpace
    raw: Ids  # These sentences have predicted tags and no trees.
