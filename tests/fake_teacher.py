"""A teacher without a network. As a script, this is `pydfs` with a slow one."""

import functools
import sys
import threading
import time
import zlib
from types import SimpleNamespace

import numpy as np

import pydfs
from pydfs._models.languages import load_language
from pydfs._parse.joint_scores import choices_of
from pydfs._teacher import shipped

SURE = 30  # nats


def log_softmax(scores):
    return (scores - np.logaddexp.reduce(scores, 1, keepdims=True)).astype(np.float32)


@functools.cache
def vocabulary_of(code):
    """It has the model's choices in another order, and one more of each kind."""
    choices = choices_of(pydfs.load(code)._archive)
    return SimpleNamespace(
        labels=["foreign", *choices["labels"][::-1]],
        tags=[("FOREIGN", "F", ""), *choices["full_tags"][::-1]],
        entities=["B-FOREIGN", *choices["entities"][::-1]],
    )


class FakeTeacher:
    """It is sure of the analyses in `known`, and gives other sentences loud, repeatable noise."""

    id = "fake"
    device = SimpleNamespace(type="cpu")

    def __init__(self, seconds_a_call=0):
        self.known = {}  # For each tuple of forms, rows of head, label, tag and entity.
        self.scored = []
        self.most_at_once = 0
        self._seconds, self._at_once, self._lock = seconds_a_call, 0, threading.Lock()
        treebanks = (load_language(code).data.treebank for code in pydfs.languages())
        self.vocabularies = {name: vocabulary_of(name[:2]) for name in treebanks}

    def cost(self, forms):
        return sum(1 + len(form) // 8 for form in forms)

    def score(self, forms, treebank):
        with self._lock:
            self.scored.append(tuple(forms))
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        time.sleep(self._seconds)
        with self._lock:
            self._at_once -= 1
        return self._scores(tuple(forms), self.vocabularies[treebank])

    def _scores(self, forms, vocabulary):
        def matrix(column, names):
            if forms in self.known:
                rows = self.known[forms]
                return log_softmax(SURE * np.array([[n == r[column] for n in names] for r in rows]))
            rng = np.random.default_rng(zlib.crc32(f"{column} {forms}".encode()))
            return log_softmax(rng.normal(0, 10, (len(forms), len(names))))

        return SimpleNamespace(
            arcs=matrix(0, range(len(forms) + 1)),
            labels=lambda heads: matrix(1, vocabulary.labels),
            tags=matrix(2, vocabulary.tags),
            entities=matrix(3, vocabulary.entities),
        )


if __name__ == "__main__":
    from pydfs.cli import main

    teacher = FakeTeacher(seconds_a_call=0.005)
    shipped.load = lambda: teacher
    sys.exit(main())
