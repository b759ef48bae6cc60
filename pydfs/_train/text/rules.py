"""Turn a language's tokenizer rules into what the core trains with."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from pydfs import _core
from pydfs._models.archives import as_archive
from pydfs._models.tokenizer_rules import Clitics, TokenizerRules


def normalization(rules: TokenizerRules) -> _core.Archive:
    """Return a model's section `normalization`."""
    return as_archive(
        {
            "normalization.variants": _character_table(rules.variants),
            "normalization.script": _character_table(rules.script),
        }
    )


def core_rules(rules: TokenizerRules) -> _core.TokenizerRules:
    arrays = normalization(rules)
    if rules.clitics:
        lines = dict.fromkeys(line for pattern in rules.clitics for line in _clitic_lines(pattern))
        arrays |= as_archive({"multiwords.clitics": "".join(lines).encode()})
    if endings := rules.sentence_endings.split():
        arrays |= as_archive({"tokenizer.sentence_endings": "\n".join(endings).encode()})
    titles, abbreviations, before_numbers = (
        [item.removesuffix(".") for item in listed.split() if item != "."]
        for listed in (rules.titles, rules.abbreviations, rules.before_numbers)
    )
    return _core.TokenizerRules(
        arrays,
        titles,
        abbreviations,
        before_numbers,
        {token: "\t".join(words) for token, words in rules.contraction_words().items()},
        {token: (a.like_one_word, a.like_contraction) for token, a in rules.ambiguous.items()},
        _spellings(rules.hosts),
        _spellings(rules.common_hosts),
        _spellings(rules.accented_hosts),
        rules.inflections.split(),
    )


def _spellings(hosts: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(ending, one) for ending, listed in hosts.items() for one in listed.split() or [""]]


def _character_table(table: Mapping[str, str]) -> NDArray[np.int32]:
    rows = sorted(key + value.ljust(2, "\0") for key, value in table.items())
    return np.array(list(map(ord, "".join(rows))), np.int32)


def _clitic_lines(pattern: Clitics) -> Iterator[str]:
    """Yield each ending that the pattern allows, what the verb gets back, and the pronouns."""
    sequences = itertools.product(*map(str.split, pattern.pronouns))
    stems, suffixes = pattern.stems.items() or [("", "")], pattern.suffixes.split() or [""]
    for pronouns, (written, restored), suffix in itertools.product(sequences, stems, suffixes):
        ending = written + "".join(pattern.separator + part for part in (*pronouns, suffix) if part)
        yield f"{ending}\t{restored}{suffix}\t{' '.join(pronouns)}\n"
