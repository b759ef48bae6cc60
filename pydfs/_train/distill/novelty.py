"""Set the learning rates of fine-tuning by how much the treebank has to teach the model."""

import collections
from collections.abc import Iterable, Sequence

from pydfs import _core
from pydfs._base.sentence import Sentence, sentence_from_columns
from pydfs._models.card import read_card
from pydfs._parse.parser import Parser
from pydfs._train.examples import spread_words
from pydfs._train.student.training import RateScales

_COMPARED_WORDS = 10_000
# The full rates need a domain that is this many points of LAS harder, or this much text.
_NEW_DOMAIN_POINTS, _ENOUGH_WORDS = 8, 50_000
_MIN_SCALE, _RELABELLING_SCALE = 0.3, 14
_MIN_CORRECTIONS = 8


def rate_scales(model: _core.Archive, gold: Sequence[Sentence]) -> RateScales:
    """On a domain that the model handles, a few sentences at the full rates add only noise."""
    sample = spread_words([sentence for sentence in gold if sentence], _COMPARED_WORDS)
    forms = [sentence_from_columns([word.form for word in sentence]) for sentence in sample]
    parsed = Parser(model).parse_all(forms, threads=1)
    pairs = [
        (found, wanted)
        for guess, sentence in zip(parsed, sample, strict=True)
        for found, wanted in zip(guess, sentence, strict=True)
        if wanted.head is not None
    ]
    usual_las = read_card(model).held_out.get("las_predicted_tags")
    if not usual_las or _changes_convention((a.upos, b.upos) for a, b in pairs):
        return RateScales()
    labels = [(a.deprel, b.deprel) for a, b in pairs if a.head == b.head]
    right = sum(wanted is None or _relation(found) == _relation(wanted) for found, wanted in labels)
    novelty = (usual_las - 100 * right / len(pairs)) / _NEW_DOMAIN_POINTS
    scale = min(max(novelty, sum(map(len, gold)) / _ENOUGH_WORDS, _MIN_SCALE), 1)
    # The gentle rates would never learn that a label has been replaced throughout.
    boost = _RELABELLING_SCALE * (1 - scale) if _changes_convention(labels) else 0
    return RateScales(scale, scale + boost)


def _relation(label: str | None) -> str:
    return (label or "").partition(":")[0]


def _changes_convention(pairs: Iterable[tuple[str | None, str | None]]) -> bool:
    """Whether most uses of something that the model predicts are corrected in the same way."""
    counts = collections.Counter(pair for pair in pairs if pair[1] is not None)
    uses: collections.Counter[str | None] = collections.Counter()
    for (found, _), count in counts.items():
        uses[found] += count
    return any(
        found != wanted and count >= _MIN_CORRECTIONS and 2 * count > uses[found]
        for (found, wanted), count in counts.items()
    )
