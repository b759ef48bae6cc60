"""Find thresholds, from careful to eager, that spend their loss where it saves most.

The search compares trees with those of ``none``, not with gold ones. That is far less noisy, and it
leaves the gold trees to give a fair figure for each setting's loss. Only the few steps that leave
out a whole group are judged on gold trees, since most heads that they change are no worse for it.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pydfs import _core
from pydfs._train.calibration.measurement import Outcome, Trial, measure, thresholds

_MARGINS = [8 * 0.87**step for step in range(20)]  # in nats
_WINNER_LOG_ODDS = (6, 4.5, 3.75, 3.25, 2.75, 2.5, 2.25, 2, 1.75, 1.5, 1, 0.5, 0, -1, -2)
_IMAGINED_CHANGES = 2  # keeps a lucky step from looking free
_CHANGES_IN_LOSS = 3  # Pruning changes about this many heads for each one that it loses.


class Knobs(NamedTuple):
    most_steps: list[int]
    settings: Callable[[list[int]], _core.Thresholds]  # from the steps taken on each
    first_stage: int  # From this one on, each belongs to a stage.
    groups: int | None = None  # the one that leaves out groups
    part_cost: int = 10  # Handling a part takes as long as this many of the scorer's units.
    most_changed: float = 0.09  # the share of heads at which the search ends


def dynamic_knobs(model: _core.Model) -> Knobs:
    stages = model.stages
    # Gold tags cannot show the worth of a group that reads the tagger's second choice.
    spare_groups = (
        model.archive.text("templates.arcs").rpartition(b".runner_up")[2].count(b"[arcs]")
    )

    def settings(steps: list[int]) -> _core.Thresholds:
        margins = [_MARGINS[step] for step in steps[2:]]
        return thresholds(stages, dictionary=steps[0], unused_stages=steps[1], margins=margins)

    most_steps = [
        _core.DICTIONARIES - 1,
        min(spare_groups, stages - 1),
        *[len(_MARGINS) - 1] * stages,
    ]
    return Knobs(most_steps, settings, first_stage=2, groups=1)


def winner_knobs(stages: int, deciding: int, **common: Any) -> Knobs:
    def settings(steps: list[int]) -> _core.Thresholds:
        return thresholds(stages, winners=[_WINNER_LOG_ODDS[step] for step in steps], **common)

    return Knobs([len(_WINNER_LOG_ODDS) - 1] * deciding, settings, first_stage=0)


def search(
    knobs: Knobs, trials: Sequence[Trial], baseline: Outcome
) -> Iterator[tuple[_core.Thresholds, Outcome]]:
    """Each step turns one knob."""

    def stepped(knob: int) -> list[int]:
        after = [count + (at == knob) for at, count in enumerate(steps)]
        # A stage more careful than one before it would catch so little that no single step paid.
        after[knobs.first_stage :] = itertools.accumulate(after[knobs.first_stage :], max)
        return after

    def changed(outcome: Outcome) -> int:
        return int((outcome.heads != baseline.heads).sum())

    def harm(knob: int, outcome: Outcome) -> float:
        if knob == knobs.groups:
            lost = max(int((current.right_heads - outcome.right_heads).sum()), 0)
            return _CHANGES_IN_LOSS * lost + math.sqrt((outcome.heads != current.heads).sum() + 1)
        return max(changed(outcome) - changed(current), 0) + _IMAGINED_CHANGES

    def cost(outcome: Outcome) -> int:
        return outcome.spent + knobs.part_cost * outcome.parts

    steps = [0] * len(knobs.most_steps)
    current = measure(trials, knobs.settings(steps))
    yield knobs.settings(steps), current
    # A step's worth mostly falls as others are taken, so only the likeliest is measured again.
    worth = [math.inf] * len(steps)
    tried: dict[int, Outcome] = {}
    while changed(current) < knobs.most_changed * len(baseline.heads):
        free = [knob for knob, most in enumerate(knobs.most_steps) if steps[knob] < most]
        if not free:
            return
        knob = max(free, key=worth.__getitem__)
        if knob not in tried:
            outcome = tried[knob] = measure(trials, knobs.settings(stepped(knob)))
            worth[knob] = (cost(current) - cost(outcome)) / harm(knob, outcome)
            continue
        steps, current = stepped(knob), tried[knob]
        tried.clear()
        yield knobs.settings(steps), current
