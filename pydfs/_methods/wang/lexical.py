"""The generative parser that reads no tags (Wang, Schuurmans and Lin 2005).

cpp/lexical/word_statistics.h has its probabilities.
"""

import numpy as np

from pydfs import _core
from pydfs._methods.wang.task import Task
from pydfs._models.archives import as_archive


def learn(task: Task, smoothed: bool = True) -> _core.Archive:
    words, similarities = task.space.most_similar(_core.SIMILAR_WORDS, in_treebank=True)
    keys = task.space.keys[: len(words) if smoothed else 0]
    # Two pairs are as similar as the geometric mean of their words.
    weights = (np.sqrt(similarities) * _core.SIMILARITY_UNIT).round().astype(np.int32)
    rows = np.stack([task.space.keys[words].view(np.int32), weights], -1)[: len(keys)]
    lengths = task.model.archive.array("lengths")
    arrays = {
        "lexical.words": _core.hash_table({key: row for row, key in enumerate(keys.tolist())}),
        "lexical.similar": rows.ravel(),
        # The dictionaries go by tags, so they must allow everything.
        "lengths": np.full_like(lengths, _core.MAX_WHOLE_WORDS),
    }
    return _core.count_word_contexts(task.job.treebank.sample(task.sentences)) | as_archive(arrays)
