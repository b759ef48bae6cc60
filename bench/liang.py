"""Rerun the analysis of Liang, Daumé and Klein (2008), for tags or for entities.

TRAIN and TEST are CoNLL-U, for the accuracy of UPOS, or IOB2, for the F1 of entities. The CRF reads
each word's own spelling. A classifier of single words reads the same, or that of its neighbours
too. The compiled one also learns from the CRF's labels for the rest of TRAIN and for RAW_TEXT.
"""

import argparse
import itertools
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
from numpy.typing import NDArray
from scipy import special
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from tables import print_table

import pydfs
from pydfs._io.input import open_input
from pydfs._io.iob2 import entity_f1, entity_tag, read_iob2, well_formed

Words = Sequence[str]
Numbers = NDArray[Any]

# For tags and for entities.
PUBLISHED = {
    "CRF": (95.0, 75.3),
    "Per word, the same features": (91.7, 69.1),
    "Per word, richer features": (94.4, 66.2),
    "Compiled": (95.0, 72.7),
    "CRF's marginals": (95.0, 76.0),
    "CRF on three words": ("", 76.0),
}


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


def features(sentences: Sequence[Words], radius: int) -> Iterator[dict[str, int]]:
    for words in sentences:
        own = [*[["edge"]] * radius, *map(own_features, words), *[["edge"]] * radius]
        for at in range(len(words)):
            yield {f"{n} {name}": 1 for n in range(2 * radius + 1) for name in own[at + n]}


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
        self._states = weights.state_features
        self._steps = np.array(
            [[weights.transitions.get((a, b), 0) for b in self.tags] for a in self.tags]
        )

    def tag(self, sentences: Sequence[Words]) -> list[str]:
        return [tag for words in sentences for tag in self._tagger.tag([*map(own_features, words)])]

    def emissions(self, words: Words) -> Numbers:
        return np.array(
            [
                [sum(self._states.get((name, tag), 0) for name in own) for tag in self.tags]
                for own in map(own_features, words)
            ]
        )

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

    def truncated(self, emissions: Numbers) -> Numbers:
        """Each word's marginals, if the sentence were only it and its neighbours."""
        scores = emissions.copy()
        scores[1:] += np.logaddexp.reduce(emissions[:-1, :, None] + self._steps, axis=1)
        scores[:-1] += np.logaddexp.reduce(emissions[1:, None] + self._steps, axis=2)
        found: Numbers = special.log_softmax(scores, 1)
        return found


def classify(
    sentences: Sequence[Words], tags: Words, radius: int, test: Sequence[Words]
) -> Numbers:
    """A logistic regression's log probabilities for each word of the test, by sorted tag."""
    vectorizer = DictVectorizer(dtype=np.float32, sort=False)
    matrix = vectorizer.fit_transform(features(sentences, radius))
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model = LogisticRegression(C=10, solver="saga", tol=0.03, random_state=0).fit(matrix, tags)
    found: Numbers = np.log(
        model.predict_proba(vectorizer.transform(features(test, radius))) + 1e-12
    )
    return found


def read_tagged(path: str, entities: bool) -> tuple[list[Words], list[Words]]:
    sentences = list(read_iob2(path, None) if entities else pydfs.read_conllu(path))
    tags: list[Words] = [
        [(entity_tag(w) if entities else w.upos) or "_" for w in s] for s in sentences
    ]
    return [[word.form for word in sentence] for sentence in sentences], tags


def read_raw(paths: Sequence[str], words: int, model: str | None) -> Iterator[Words]:
    parser = pydfs.load(model)
    for path in paths:
        with open_input(path) as read:
            text = b"".join(iter(read, b"")).decode()
        left = words / len(paths)
        for sentence in itertools.chain.from_iterable(parser.pipe(text.splitlines(), threads=1)):
            if (left := left - len(sentence)) < 0:
                break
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

    crf, flat = Crf(gold, tags), list(itertools.chain.from_iterable(tags))
    emissions = list(map(crf.emissions, test))
    by_sentence, information = zip(*map(crf.marginals, emissions), strict=True)
    marginals = np.concatenate(by_sentence)
    truncated = np.concatenate(list(map(crf.truncated, emissions)))
    compiled = classify(gold + raw, flat + crf.tag(raw), 1, test)
    guesses = [classify(gold, flat, 0, test), classify(gold, flat, 1, test)]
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
