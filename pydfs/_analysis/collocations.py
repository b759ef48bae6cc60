"""Score the collocates of a lemma by logDice (Rychlý 2008), within each dependency relation."""

import collections
import math
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

Group = tuple[str, ...]  # The values of the metadata fields by which the corpus is divided.


class Collocation(NamedTuple):
    group: Group
    relation: str
    lemma: str
    frequency: int  # How often the collocate has this relation to the headword.
    logdice: float


def score_collocations(totals: Mapping[str, int], min_count: int) -> list[Collocation]:
    """Take the totals of a `_core.CollocationCounts`, and return the collocations in order.

    Within a group, the commonest relation comes first, and within a relation the best collocate.
    """
    counts: collections.Counter[tuple[Group, str, str]] = collections.Counter()
    relation_sizes: collections.Counter[tuple[Group, str]] = collections.Counter()
    for line, count in totals.items():
        # Spellings that differ only in Unicode normalization are counted together.
        relation, lemma, *values = unicodedata.normalize("NFC", line).split("\t")
        counts[tuple(values), relation, lemma] += count
        relation_sizes[tuple(values), relation] += count

    found = []
    for (group, relation, lemma), count in counts.items():
        if relation and count >= min_count:
            dice = 2 * count / (relation_sizes[group, relation] + counts[group, "", lemma])
            found.append(Collocation(group, relation, lemma, count, 14 + math.log2(dice)))

    def rank(one: Collocation) -> tuple[Group, int, str, float, int, str]:
        size = relation_sizes[one.group, one.relation]
        return one.group, -size, one.relation, -one.logdice, -one.frequency, one.lemma

    return sorted(found, key=rank)
