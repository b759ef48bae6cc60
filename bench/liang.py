"""Rerun the analysis of Liang, Daumé and Klein (2008), for tags or for entities.

TRAIN and TEST are CoNLL-U, for the accuracy of UPOS, or IOB2, for the F1 of entities. The CRF reads
each word's own spelling. A classifier of single words reads the same, or that of its neighbours
too. The compiled one also learns from the CRF's marginals for the rest of TRAIN and for RAW_TEXT.
"""

import argparse
import collections
import functools
import itertools
import random
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
from numpy.typing import NDArray
from scipy import sparse, special
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from tables import print_table

import pydfs
from pydfs._io.input import open_input
from pydfs._io.iob2 import entity_f1, entity_tag, read_iob2, well_formed

Words = Sequence[str]
Numbers = NDArray[Any]

NEGLIGIBLE = 0.02
# For tags and for entities.
PUBLISHED = {
    "CRF": (95.0, 75.3),
    "Per word, the same features": (91.7, 69.1),
    "Per word, richer features": (94.4, 66.2),
    "Compiled": (95.0, 72.7),
    "CRF's marginals": (95.0, 76.0),
    "CRF on the same words": ("", 76.0),
}


@functools.cache
def own_features(form: str) -> list[str]:
    shape = re.sub(r"(.)\1+", r"\1", "".join(map(kind_of, form)))
    affixes = (f for n in (1, 2, 3) for f in (f"<{form[:n]}", f">{form[-n:]}"))
    return ["bias", f"={form.lower()}", f"~{shape}", *affixes]


def kind_of(letter: str) -> str:
    return (
        "A"
        if letter.isupper()
        else "a"
        if letter.isalpha()
        else "0"
        if letter.isdigit()
        else letter
    )


def features(sentences: Sequence[Words], radius: int) -> sparse.csr_matrix:
    """A row for each word, with its own features and its neighbours'."""
    edge = [""] * radius
    padded = [form for words in sentences for form in (*edge, *words, *edge)]
    numbers = {form: number for number, form in enumerate(dict.fromkeys(padded))}
    by_form = CountVectorizer(analyzer=own_features, dtype=np.float32).fit_transform(numbers)
    text, places = np.array([*map(numbers.get, padded)]), np.flatnonzero([*map(bool, padded)])
    return sparse.hstack([by_form[text[places + n]] for n in range(-radius, radius + 1)], "csr")


class Crf:
    """CRFsuite learns the weights. The probabilities come from them, in logarithms."""

    def __init__(self, sentences: Sequence[Words], tags: Sequence[Words]) -> None:
        settings = {"c2": 0.05, "max_iterations": 150, "feature.possible_transitions": True}
        trainer = pycrfsuite.Trainer("lbfgs", settings, verbose=False)
        for words, own in zip(sentences, tags, strict=True):
            trainer.append(list(map(own_features, words)), own)
        self._tagger = pycrfsuite.Tagger()
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(str(Path(folder, "crf")))
            self._model = Path(folder, "crf").read_bytes()
        self._tagger.open_inmemory(self._model)
        self.tags = sorted(self._tagger.labels())
        weights = self._tagger.info()
        self._states = collections.defaultdict[str, Numbers](lambda: np.zeros(len(self.tags)))
        for (name, tag), weight in weights.state_features.items():
            self._states[name][self.tags.index(tag)] = weight
        self._steps = np.array(
            [[weights.transitions.get((a, b), 0) for b in self.tags] for a in self.tags]
        )

    def tag(self, sentences: Sequence[Words]) -> list[str]:
        return [tag for words in sentences for tag in self._tagger.tag([*map(own_features, words)])]

    def emissions(self, words: Words) -> Numbers:
        return np.array([sum(self._states[name] for name in own_features(form)) for form in words])

    def marginals(self, emissions: Numbers) -> tuple[Numbers, float]:
        """Each word's, and the sum of the mutual information between neighbours."""
        before, after = np.zeros((2, *emissions.shape))
        for at in range(1, len(emissions)):
            before[at] = np.logaddexp.reduce((before + emissions)[at - 1, :, None] + self._steps)
            after[~at] = np.logaddexp.reduce((after + emissions)[-at] + self._steps, axis=1)
        words = special.log_softmax(before + emissions + after, 1)
        pairs = (before + emissions)[:-1, :, None] + self._steps + (after + emissions)[1:, None]
        pairs -= np.logaddexp.reduce((before + emissions)[-1])
        return words, float((np.exp(pairs) * (pairs - words[:-1, :, None] - words[1:, None])).sum())

    def truncated(self, emissions: Numbers, radius: int) -> Numbers:
        """Each word's marginals, if the sentence were only it and its neighbours."""
        before, after = np.zeros((2, *emissions.shape))
        for _ in range(radius):
            before[1:] = np.logaddexp.reduce((before + emissions)[:-1, :, None] + self._steps, 1)
            after[:-1] = np.logaddexp.reduce((after + emissions)[1:, None] + self._steps, 2)
        found: Numbers = special.log_softmax(before + emissions + after, 1)
        return found


def classify(
    sentences: Sequence[Words], shares: Numbers, radius: int, test: Sequence[Words]
) -> Numbers:
    """A logistic regression's log probabilities for each word of the test. ``shares`` has the
    probability of each tag for each word that it learns from."""
    words, tags = np.nonzero(shares >= NEGLIGIBLE)
    matrix = features([*sentences, *test], radius)
    model = LogisticRegression(C=10, solver="saga", tol=0.03, random_state=0)
    model.fit(matrix[words], tags, shares[words, tags])
    found: Numbers = np.log(model.predict_proba(matrix[len(shares) :]) + 1e-12)
    return found


def read_tagged(path: str, entities: bool) -> tuple[list[Words], list[Words]]:
    sentences = list(read_iob2(path, None) if entities else pydfs.read_conllu(path))
    tags: list[Words] = [
        [(entity_tag(w) if entities else w.upos) or "_" for w in s] for s in sentences
    ]
    return [[word.form for word in sentence] for sentence in sentences], tags


def read_raw(paths: Sequence[str], words: int, model: str | None) -> Iterator[Words]:
    parser, lines = pydfs.load(model), []
    for path in paths:
        with open_input(path) as read:
            lines += b"".join(iter(read, b"")).decode().splitlines()
    random.Random(0).shuffle(lines)  # The more documents, the more names.
    for sentence in itertools.chain.from_iterable(parser.pipe(lines, threads=1)):
        if (words := words - len(sentence)) < 0:
            return
        yield [word.form for word in sentence]


def divergence(one: Numbers, other: Numbers) -> float:
    return float((np.exp(one) * (one - other)).sum(1).mean())


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("train", metavar="TRAIN")
    cli.add_argument("test", metavar="TEST")
    cli.add_argument("raw_text", nargs="+", metavar="RAW_TEXT")
    cli.add_argument("--sentences", type=int, default=4000, help="of TRAIN, with their labels")
    cli.add_argument("--words", type=int, default=500_000, help="of RAW_TEXT")
    cli.add_argument("--radius", type=int, default=3, help="of the richer features, in words")
    cli.add_argument("-m", "--model", help="that splits RAW_TEXT into words")
    options = cli.parse_args()
    entities = ".iob2" in Path(options.train).suffixes
    everything, all_tags = read_tagged(options.train, entities)
    order = np.random.default_rng(0).permutation(len(everything))
    gold, tags = (
        [part[at] for at in order[: options.sentences]] for part in (everything, all_tags)
    )
    raw = [everything[at] for at in order[options.sentences :]]
    raw += read_raw(options.raw_text, options.words, options.model)
    test, test_tags = read_tagged(options.test, entities)

    crf = Crf(gold, tags)
    known = np.concatenate(tags)[:, None] == np.array(crf.tags)
    taught = [np.exp(crf.marginals(crf.emissions(words))[0]) for words in raw]
    emissions = list(map(crf.emissions, test))
    by_sentence, information = zip(*map(crf.marginals, emissions), strict=True)
    marginals = np.concatenate(by_sentence)
    truncated = np.concatenate([crf.truncated(own, options.radius) for own in emissions])
    compiled = classify(gold + raw, np.concatenate([known, *taught]), options.radius, test)
    guesses = [classify(gold, known, radius, test) for radius in (0, options.radius)]
    guesses += [compiled, marginals, truncated]
    found = [crf.tag(test), *([crf.tags[n] for n in one.argmax(1)] for one in guesses)]

    def score(guessed: list[str]) -> float:
        if not entities:
            return 100 * float(np.mean(np.concatenate(test_tags) == guessed))
        rest = iter(guessed)
        return entity_f1((own, well_formed(itertools.islice(rest, len(own)))) for own in test_tags)

    pairs = zip(PUBLISHED.items(), found, strict=True)
    rows = ((name, score(guessed), str(theirs[entities])) for (name, theirs), guessed in pairs)
    print_table(("Model", "F1" if entities else "Accuracy", "Published"), rows)
    global_part = divergence(marginals, truncated)
    parts = (
        ("Coherence", sum(information) / len(marginals), (0.003, 0.009)[entities]),
        ("Nonlinearity and estimation", divergence(marginals, compiled) - global_part, ""),
        ("Global information", global_part, ""),
    )
    header = ("Divergence from the CRF", "Nats a word", "Published")
    print_table(header, ((name, f"{ours:.3f}", str(theirs)) for name, ours, theirs in parts))


if __name__ == "__main__":
    main()
