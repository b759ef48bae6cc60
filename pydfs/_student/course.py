"""Lessons made ready for the network: which keys get a row, and each word's rows and targets."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pydfs import _core
from pydfs._student.lessons import UNKNOWN, Lessons, Numbers, Row, coarse_tag

# Columns of `_core.word_keys`.
FORM, SHAPE, SPELLING_KEYS = 0, 1, 13
_CASINGS: tuple[Callable[[str], str], ...] = (str.upper, str.lower, str.title)
_LEAST_USES = 3


@dataclasses.dataclass
class Course:
    """Row 0 stands for every key that has no row, and is zero."""

    words: Numbers  # a `Row` for each
    starts: Numbers  # of the sentences
    schedule: Numbers  # the sentences of one pass; some come several times
    keys: Numbers  # of rows 1 and up
    uses: Numbers  # of each row
    raw_uses: Numbers  # the same in raw text
    vectors: Numbers  # pretrained
    vector_of_row: Numbers  # or UNKNOWN
    form_rows: Numbers  # by form, then key
    shape_rows: Numbers  # by form: as it is, in capitals, in lower case, and with one capital
    tag_rows: Numbers  # by tag: its UPOS, XPOS and FEATS
    tag_classes: Numbers  # by tag: its coarse tag and its full tag in the inventory, or UNKNOWN
    menu_of_tag: Numbers  # the coarse tag of each full tag
    outputs: Numbers  # how many labels and entity tags there are


def plan_course(
    lessons: Lessons,
    schedule: Sequence[int],
    most_rows: int,
    raw_counts: Mapping[str, int],
    find_vectors: Callable[[list[str]], Numbers] | None,
) -> Course:
    """With pretrained vectors, the words of raw text are worth rows too."""
    words, starts = lessons.arrays()
    raw_forms = [lessons.forms[form] for form in raw_counts]
    raw_uses = np.bincount(np.array(raw_forms, int), [*raw_counts.values()], len(lessons.forms))
    inventory = lessons.inventory
    form_keys = _spelling_keys(list(lessons.forms))
    shapes = [_spelling_keys(list(map(case, lessons.forms)))[:, SHAPE] for case in _CASINGS]
    shape_keys = np.stack([form_keys[:, SHAPE], *shapes], 1)
    tag_keys = _core.word_keys([("", upos, xpos, feats) for upos, xpos, feats in lessons.tags])[
        :, SPELLING_KEYS:
    ]
    form_uses, tag_uses = (
        np.bincount(words[:, Row._fields.index(name)], minlength=len(values))
        for name, values in (("form", lessons.forms), ("tag", lessons.tags))
    )
    keys, uses, worth = _weigh_keys(form_keys, form_uses, raw_uses + 2 * bool(find_vectors))
    # Shapes and given tags are few, and come first.
    for other_keys, counts in ((shape_keys, form_uses), (tag_keys, tag_uses)):
        found, total = _totals(other_keys.ravel(), np.repeat(counts, other_keys.shape[1]))
        keys, uses = np.concatenate([found, keys]), np.concatenate([total, uses])
        worth = np.concatenate([np.where(total >= _LEAST_USES, np.inf, 0), worth])
    keys, firsts = np.unique(keys, return_index=True)
    uses, worth = uses[firsts], np.where(keys == 0, 0, worth[firsts])
    # The commonest rows lie together, and so stay in the cache.
    # Ties go by a key's low bits, since the core's index needs the high ones evenly spread.
    chosen = np.lexsort((keys & 0x3FFF, -worth))[: min(most_rows, (worth >= _LEAST_USES).sum())]
    row_of_key = np.zeros(len(keys), np.int32)
    row_of_key[chosen] = np.arange(1, len(chosen) + 1)
    form_rows = row_of_key[np.searchsorted(keys, form_keys)]
    vector_of_row, vectors = np.full(len(chosen) + 1, UNKNOWN), np.zeros((0, 0), np.float16)
    if find_vectors:  # Each word's vector is that of its commonest spelling.
        order = np.argsort(-form_uses - raw_uses, kind="stable")
        order = order[form_rows[order, FORM] > 0]
        rows, commonest = np.unique(form_rows[order, FORM], return_index=True)
        vector_of_row[rows], forms = np.arange(len(rows)), list(lessons.forms)
        vectors = find_vectors([forms[at] for at in order[commonest]])

    coarse = {tag: number for number, tag in enumerate(inventory.menus)}
    full = {tag: number for number, tag in enumerate(inventory.tags)}
    return Course(
        words=words,
        starts=starts,
        schedule=np.asarray(schedule),
        keys=keys[chosen],
        uses=np.concatenate([[0], uses[chosen]]),
        raw_uses=np.bincount(form_rows[:, FORM], raw_uses, len(chosen) + 1),
        vectors=vectors,
        vector_of_row=vector_of_row,
        form_rows=form_rows,
        shape_rows=row_of_key[np.searchsorted(keys, shape_keys)],
        tag_rows=row_of_key[np.searchsorted(keys, tag_keys)],
        tag_classes=np.array(
            [(coarse.get(coarse_tag(t), UNKNOWN), full.get(t, UNKNOWN)) for t in lessons.tags]
        ),
        menu_of_tag=np.array([coarse[coarse_tag(tag)] for tag in inventory.tags]),
        outputs=np.array([len(inventory.labels), len(inventory.entities)]),
    )


def _spelling_keys(forms: list[str]) -> Numbers:
    return _core.word_keys([(form, "", "", "") for form in forms])[:, :SPELLING_KEYS]


def _totals(keys: Numbers, counts: Numbers) -> tuple[Numbers, Numbers]:
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, counts, len(distinct))


def _weigh_keys(
    form_keys: Numbers, form_uses: Numbers, bonus: Numbers
) -> tuple[Numbers, Numbers, Numbers]:
    """Each key, its uses and its worth. An affix is worth as much as the rare words that have it,
    since a common word has a row of its own."""
    _, firsts, folded = np.unique(form_keys[:, FORM], return_index=True, return_inverse=True)
    counts = np.bincount(folded, form_uses)
    listed = form_keys[firsts]
    uses = np.repeat(counts, SPELLING_KEYS).reshape(listed.shape)
    worth = np.minimum(uses, 2) * 0.6
    worth[:, FORM] = counts + np.bincount(folded, bonus)
    keys, total = _totals(listed.ravel(), uses.ravel())
    return keys, total, _totals(listed.ravel(), worth.ravel())[1]
