"""Varied copies of sentences, with what real text has and treebanks lack.

Each change keeps the tree right by construction, and needs Universal Dependencies' names: one whose
tags or labels the treebank lacks is not made. Capitals are varied batch by batch, in `batches`.
"""

import random
from collections.abc import Callable, Sequence

from pydfs._student.lessons import UNKNOWN, Lessons, Row

_PICTURES = (range(0x1F300, 0x1F650), range(0x1F680, 0x1F6C6), range(0x1F90C, 0x1FA00))
_OLD_PICTURES = "☀☕☹☺♥⚽✅✌✨❄❌❤⭐"
_CURRENCIES = "$£€¥¢₹₽₩₺₪₿§"
_TYPOGRAPHY = {"--": "—–―", "---": "—", "-": "–‐", "...": "…", "*": "•◦▪●"}
_BULLETS = "•◦▪●-*–"
_CITED = ("NOUN", "PROPN", "NUM")


class Variation:
    def __init__(self, lessons: Lessons, seed: int) -> None:
        self._lessons = lessons
        self._rng = random.Random(seed)
        self._forms = list(lessons.forms)
        self._upos = [tag[0] for tag in lessons.tags]

    def add_copies(self, sentences: Sequence[int], share: float) -> range:
        """Vary about this share of the sentences, and return the numbers of the copies."""
        changes: list[Callable[[list[Row]], list[Row]]] = [
            *[self._without_final_stop] * 3,
            *[self._with_citation] * 3,
            *[self._with_emoji] * 2,
            *[self._with_other_signs] * 4,
            self._with_bullet,
            self._with_mention,
        ]
        first = len(self._lessons)
        for sentence in self._rng.sample(sentences, round(share * len(sentences))):
            rows = self._lessons.rows(sentence)
            if all(row.head != UNKNOWN for row in rows):
                changed = self._rng.choice(changes)(rows)
                if changed != rows:
                    self._lessons.add_rows(changed)
        return range(first, len(self._lessons))

    def _can_say(self, upos: str, label: str) -> bool:
        return upos in self._lessons.inventory.menus and label in self._lessons.labels

    def _word(self, form: str, upos: str, head: int, label: str) -> Row:
        lessons = self._lessons
        # No menu has these features, so the word teaches its coarse tag alone.
        tag = lessons.tags[upos, "", "?"]
        return Row(lessons.forms[form], tag, head, lessons.labels[label])

    def _without_final_stop(self, rows: list[Row]) -> list[Row]:
        last = len(rows)
        if last < 2 or self._upos[rows[-1].tag] != "PUNCT" or rows[-1].head == 0:
            return rows
        if any(row.head == last for row in rows):
            return rows
        return [
            row._replace(rival_head=0, rival_head_percent=0) if row.rival_head == last else row
            for row in rows[:-1]
        ]

    def _with_citation(self, rows: list[Row]) -> list[Row]:
        if not (self._can_say("NUM", "dep") and self._can_say("PUNCT", "punct")):
            return rows
        heads = {0: _root(rows)} if self._rng.random() < 0.2 else {}
        for at, row in enumerate(rows, 1):
            if self._upos[row.tag] in _CITED and row.head < at + 4 and row.head != at + 1:
                heads[at] = at
            elif self._upos[row.tag] == "PUNCT" and row.head and at > 1:
                heads[at] = row.head
        if len(rows) > 2 and self._upos[rows[-1].tag] == "PUNCT":
            heads[len(rows) - 1] = _root(rows)
        if not heads:
            return rows
        after = self._rng.choice(list(heads))
        head = heads[after]
        for _ in range(self._rng.choice((1, 1, 1, 2))):
            numbers = [str(self._rng.randrange(1, 40)) for _ in range(self._rng.choice((1, 1, 2)))]
            forms = ["[", *" , ".join(numbers).split(), "]"]
            head += len(forms) * (head > after)
            added = [
                self._word(form, "NUM", head if at == 1 else after + 2, "dep")
                if form.isdigit()
                else self._word(form, "PUNCT", after + (4 if form == "," else 2), "punct")
                for at, form in enumerate(forms)
            ]
            rows = _inserted(rows, after, added)
            after += len(forms)
        return rows

    def _with_emoji(self, rows: list[Row]) -> list[Row]:
        if not self._can_say("SYM", "discourse"):
            return rows
        rng = self._rng
        rows = self._without_final_stop(rows) if rng.random() < 0.6 else rows
        forms = [
            chr(rng.choice(rng.choice(_PICTURES)))
            if rng.random() < 0.8
            else rng.choice(_OLD_PICTURES) + rng.choice(("", "\ufe0f"))
            for _ in range(rng.choice((1, 1, 1, 2, 3)))
        ]
        commas = [at for at, row in enumerate(rows) if row.form == self._lessons.forms.get(",")]
        if commas and rng.random() < 0.3:
            at = rng.choice(commas)
            picture = self._word(forms[0], "SYM", rows[at].head, "discourse")
            return [*rows[:at], picture, *rows[at + 1 :]]
        after = 0 if rng.random() < 0.25 else len(rows)
        root = _root(rows) + (0 if after else len(forms))
        return _inserted(rows, after, [self._word(f, "SYM", root, "discourse") for f in forms])

    def _with_bullet(self, rows: list[Row]) -> list[Row]:
        if not self._can_say("PUNCT", "punct"):
            return rows
        rows = self._without_final_stop(rows) if self._rng.random() < 0.5 else rows
        bullet = self._word(self._rng.choice(_BULLETS), "PUNCT", _root(rows) + 1, "punct")
        return _inserted(rows, 0, [bullet])

    def _with_other_signs(self, rows: list[Row]) -> list[Row]:
        def changed(row: Row) -> Row:
            form, upos = self._forms[row.form], self._upos[row.tag]
            is_money = upos == "SYM" and form in _CURRENCIES
            signs = _CURRENCIES if is_money else _TYPOGRAPHY.get(form) if upos == "PUNCT" else None
            return row._replace(form=self._lessons.forms[self._rng.choice(signs)]) if signs else row

        return list(map(changed, rows))

    def _with_mention(self, rows: list[Row]) -> list[Row]:
        names = [at for at, row in enumerate(rows) if self._upos[row.tag] == "PROPN"]
        lone = [at for at in names if at - 1 not in names and at + 1 not in names]
        if not lone:
            return rows
        at = self._rng.choice(lone)
        name = self._forms[rows[at].form] + self._rng.choice(("", "_" + str(at), "News", "desk"))
        form = self._rng.choice("@@#") + self._rng.choice((name, name.lower()))
        return [*rows[:at], rows[at]._replace(form=self._lessons.forms[form]), *rows[at + 1 :]]


def _root(rows: list[Row]) -> int:
    return next((at for at, row in enumerate(rows, 1) if row.head == 0), 1)


def _inserted(rows: list[Row], after: int, added: list[Row]) -> list[Row]:
    """The heads of ``added`` already count in the longer sentence."""

    def moved(head: int) -> int:
        return head + len(added) * (head > after)

    rows = [row._replace(head=moved(row.head), rival_head=moved(row.rival_head)) for row in rows]
    return [*rows[:after], *added, *rows[after:]]
