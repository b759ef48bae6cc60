"""Data augmentation: copies of sentences with what real text has and treebanks lack.

Each change keeps the tree right by construction. It uses the tags and labels of Universal
Dependencies, and is skipped if the treebank lacks them. New forms come from the dataset's own words
or from whole classes of Unicode, so that no particular word or symbol is favoured.
"""

import random
import unicodedata
from collections.abc import Iterable

import numpy as np

from pydfs._teacher.batch import Array
from pydfs._train.data import MISSING, Dataset, Row


def _characters(category: str, codes: Iterable[int]) -> list[str]:
    return [chr(code) for code in codes if unicodedata.category(chr(code)) == category]


_EMOJI = _characters("So", [*range(0x1F300, 0x1F650), *range(0x1F680, 0x1F6C6)])
_EMOJI += _characters("So", range(0x1F90C, 0x1FA00))
_DINGBATS = _characters("So", range(0x2600, 0x27C0))
_CURRENCIES = _characters("Sc", [*range(0x100), *range(0x20A0, 0x20C0)])
_TYPOGRAPHY = {"--": "—–―", "---": "—", "-": "–‐", "...": "…", "*": "•◦▪●"}
_BULLETS = "•◦▪●-*–"


class Augmentation:
    def __init__(self, dataset: Dataset, seed: int) -> None:
        self._dataset, self._vocabulary = dataset, dataset.vocabulary
        self._rng = random.Random(seed)
        self._words = [form for form in dataset.forms if form.isalpha()] or [""]

    def add_copies(self, share: float) -> Array:
        """Copy and change about this share of the dataset, and return the copies' numbers."""
        # Each change has a weight, and the UPOS and label of the words that it inserts.
        changes = {
            self._drop_final_stop: (3, []),
            self._add_citation: (3, [("NUM", "dep"), ("PUNCT", "punct")]),
            self._add_emoji: (2, [("SYM", "discourse")]),
            self._replace_symbols: (4, []),
            self._add_bullet: (1, [("PUNCT", "punct")]),
            self._make_mention: (1, []),
            self._add_addressee: (1, [("PROPN", "vocative")]),
        }
        weights = [weight for weight, _ in changes.values()]
        tags, labels, first = (
            self._vocabulary.coarse_tags,
            self._vocabulary.labels,
            len(self._dataset),
        )
        for sentence in self._rng.sample(range(first), round(share * first)):
            rows = self._dataset.rows(sentence)
            (change,) = self._rng.choices(list(changes), weights)
            is_possible = all(
                upos in tags and label in labels for upos, label in changes[change][1]
            )
            has_tree = all(row.head != MISSING for row in rows)
            if is_possible and has_tree and (changed := change(rows)) != rows:
                self._dataset.add_rows(changed)
        return np.arange(first, len(self._dataset))

    def _upos(self, row: Row) -> str:
        return self._dataset.tags[row.tag][0]

    def _word(self, form: str, upos: str, head: int, label: str) -> Row:
        """The new word's XPOS, FEATS and entity are unannotated."""
        return Row(
            form=self._dataset.form_id(form),
            tag=self._dataset.tag_id((upos, "", "")),
            head=head,
            label=self._vocabulary.labels.index(label),
            coarse_tag=self._vocabulary.coarse_tags.index(upos),
        )

    def _drop_final_stop(self, rows: list[Row]) -> list[Row]:
        last = len(rows)
        is_leaf = rows[-1].head != 0 and all(row.head != last for row in rows)
        if self._upos(rows[-1]) != "PUNCT" or not is_leaf:
            return rows
        return [
            row._replace(second_head=0, second_head_percent=0) if row.second_head == last else row
            for row in rows[:-1]
        ]

    def _add_citation(self, rows: list[Row]) -> list[Row]:
        rng = self._rng
        heads = {0: _root(rows)} if rng.random() < 0.2 else {}  # A citation's head, by its place.
        for at, row in enumerate(rows, 1):
            ends_phrase = row.head < at + 4 and row.head != at + 1
            if self._upos(row) in ("NOUN", "PROPN", "NUM") and ends_phrase:
                heads[at] = at
            elif self._upos(row) == "PUNCT" and row.head and at > 1:
                heads[at] = row.head
        if len(rows) > 2 and self._upos(rows[-1]) == "PUNCT":
            heads[len(rows) - 1] = _root(rows)
        if not heads:
            return rows
        after, head = rng.choice(list(heads.items()))
        for _ in range(rng.choice((1, 1, 1, 2))):
            numbers = [str(rng.randrange(1, 40)) for _ in range(rng.choice((1, 1, 2)))]
            forms = ["[", *" , ".join(numbers).split(), "]"]
            if head > after:
                head += len(forms)
            added = [
                self._word(form, "NUM", head if at == 1 else after + 2, "dep")
                if form.isdigit()
                else self._word(form, "PUNCT", after + (4 if form == "," else 2), "punct")
                for at, form in enumerate(forms)
            ]
            rows = _insert(rows, after, added)
            after += len(forms)
        return rows

    def _add_emoji(self, rows: list[Row]) -> list[Row]:
        rng = self._rng
        rows = self._drop_final_stop(rows) if rng.random() < 0.6 else rows
        forms = [
            rng.choice(_EMOJI)
            if rng.random() < 0.8
            else rng.choice(_DINGBATS) + rng.choice(("", "\N{VARIATION SELECTOR-16}"))
            for _ in range(rng.choice((1, 1, 1, 2, 3)))
        ]
        commas = [at for at, row in enumerate(rows) if self._dataset.forms[row.form] == ","]
        if commas and rng.random() < 0.3:
            at = rng.choice(commas)
            emoji = self._word(forms[0], "SYM", rows[at].head, "discourse")
            return [*rows[:at], emoji, *rows[at + 1 :]]
        after = 0 if rng.random() < 0.25 else len(rows)
        root = _root(rows) + (0 if after else len(forms))
        return _insert(rows, after, [self._word(form, "SYM", root, "discourse") for form in forms])

    def _add_bullet(self, rows: list[Row]) -> list[Row]:
        rows = self._drop_final_stop(rows) if self._rng.random() < 0.5 else rows
        bullet = self._word(self._rng.choice(_BULLETS), "PUNCT", _root(rows) + 1, "punct")
        return _insert(rows, 0, [bullet])

    def _replace_symbols(self, rows: list[Row]) -> list[Row]:
        def replace(row: Row) -> Row:
            form, upos = self._dataset.forms[row.form], self._upos(row)
            if upos == "SYM" and form in _CURRENCIES:
                form = self._rng.choice(_CURRENCIES)
            elif upos == "PUNCT" and form in _TYPOGRAPHY:
                form = self._rng.choice(_TYPOGRAPHY[form])
            return row._replace(form=self._dataset.form_id(form))

        return list(map(replace, rows))

    def _make_mention(self, rows: list[Row]) -> list[Row]:
        """Turn a one-word proper noun into a user name or a hashtag."""
        rng = self._rng
        names = [at for at, row in enumerate(rows) if self._upos(row) == "PROPN"]
        single = [at for at in names if at - 1 not in names and at + 1 not in names]
        if not single:
            return rows
        at = rng.choice(single)
        # A user name that starts a post is its addressee, whatever the rest says.
        form = rng.choice("@@#" if at else "#") + self._user_name(
            self._dataset.forms[rows[at].form]
        )
        return [*rows[:at], rows[at]._replace(form=self._dataset.form_id(form)), *rows[at + 1 :]]

    def _add_addressee(self, rows: list[Row]) -> list[Row]:
        names = [self._rng.choice(self._words) for _ in range(self._rng.choice((1, 1, 1, 2)))]
        root = _root(rows) + len(names)
        added = [self._word(f"@{self._user_name(n)}", "PROPN", root, "vocative") for n in names]
        return _insert(rows, 0, added)

    def _user_name(self, name: str) -> str:
        rng, word = self._rng, self._rng.choice(self._words)
        name += rng.choice(("", str(rng.randrange(100)), f"_{word}", word.title()))
        return rng.choice((name, name.lower()))


def _root(rows: list[Row]) -> int:
    return next((at for at, row in enumerate(rows, 1) if row.head == 0), 1)


def _insert(rows: list[Row], after: int, added: list[Row]) -> list[Row]:
    """The heads of ``added`` are already positions in the longer sentence."""

    def moved(head: int) -> int:
        return head + len(added) if head > after else head

    rows = [row._replace(head=moved(row.head), second_head=moved(row.second_head)) for row in rows]
    return [*rows[:after], *added, *rows[after:]]
