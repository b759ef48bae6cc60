"""Search greedily for ever more aggressive thresholds that save the most work for their loss.

The search compares trees with the unpruned model's, not with gold ones. That is far less noisy, and
leaves the gold trees to give an unbiased estimate of each setting's loss. Only the few steps that
leave out a whole group are judged on gold trees, since most heads that they change are no worse.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pydfs import _core
from pydfs._train.calibration.measurement import Outcome, Trial, measure, thresholds

_MARGINS = [8 * 0.87**step for step in range(20)]  # In nats.
_WINNER_LOG_ODDS = (6, 4.5, 3.75, 3.25, 2.75, 2.5, 2.25, 2, 1.75, 1.5, 1, 0.5, 0, -1, -2)
_PRIOR_CHANGES = 2  # This pseudo-count keeps a lucky step from looking free.
_CHANGES_IN_LOSS = 3  # Pruning changes about this many heads for each one that it loses.


class SearchSpace(NamedTuple):
    """The parameters that the search may change, each in whole steps from 0."""

    max_steps: list[int]
    settings: Callable[[list[int]], _core.Thresholds]  # Takes the step of each parameter.
    first_stage: int  # From this index on, there is one parameter for each stage.
    groups: int | None = None  # The index of the parameter that leaves out groups.
    part_cost: int = 10  # Handling a part takes as long as this many of the scorer's units.
    max_changed: float = 0.09  # The search ends when this share of heads has changed.


def dynamic_space(model: _core.Model) -> SearchSpace:
    stages = model.stages
    # Gold tags cannot show the value of a group that reads the tagger's second choice.
    spare_groups = (
        model.archive.text("templates.arcs").rpartition(b".runner_up")[2].count(b"[arcs]")
    )

    def settings(steps: list[int]) -> _core.Thresholds:
        margins = [_MARGINS[step] for step in steps[2:]]
        return thresholds(stages, dictionary=steps[0], unused_stages=steps[1], margins=margins)

    max_steps = [
        _core.DICTIONARIES - 1,
        min(spare_groups, stages - 1),
        *[len(_MARGINS) - 1] * stages,
    ]
    return SearchSpace(max_steps, settings, first_stage=2, groups=1)


def winner_space(stages: int, deciding: int, **common: Any) -> SearchSpace:
    def settings(steps: list[int]) -> _core.Thresholds:
        return thresholds(stages, winners=[_WINNER_LOG_ODDS[step] for step in steps], **common)

    return SearchSpace([len(_WINNER_LOG_ODDS) - 1] * deciding, settings, first_stage=0)


def search(
    space: SearchSpace, trials: Sequence[Trial], baseline: Outcome
) -> Iterator[tuple[_core.Thresholds, Outcome]]:
    """Yield each setting with its outcome. Each differs from the last by one step."""

    def stepped(parameter: int) -> list[int]:
        after = [count + (at == parameter) for at, count in enumerate(steps)]
        # A stage more conservative than an earlier one would prune too little to be chosen.
        after[space.first_stage :] = itertools.accumulate(after[space.first_stage :], max)
        return after

    def changed(outcome: Outcome) -> int:
        return int((outcome.heads != baseline.heads).sum())

    def harm(parameter: int, outcome: Outcome) -> float:
        if parameter == space.groups:
            lost = max(int((current.right_heads - outcome.right_heads).sum()), 0)
            return _CHANGES_IN_LOSS * lost + math.sqrt((outcome.heads != current.heads).sum() + 1)
        return max(changed(outcome) - changed(current), 0) + _PRIOR_CHANGES

    def cost(outcome: Outcome) -> int:
        return outcome.spent + space.part_cost * outcome.parts

    steps = [0] * len(space.max_steps)
    current = measure(trials, space.settings(steps))
    yield space.settings(steps), current
    # A step's benefit mostly falls as others are taken, so only the best is measured again.
    benefit = [math.inf] * len(steps)
    tried: dict[int, Outcome] = {}
    while changed(current) < space.max_changed * len(baseline.heads):
        free = [
            parameter for parameter, most in enumerate(space.max_steps) if steps[parameter] < most
        ]
        if not free:
            return
        parameter = max(free, key=benefit.__getitem__)
        if parameter not in tried:
            outcome = tried[parameter] = measure(trials, space.settings(stepped(parameter)))
            benefit[parameter] = (cost(current) - cost(outcome)) / harm(parameter, outcome)
            continue
        steps, current = stepped(parameter), tried[parameter]
        tried.clear()
        yield space.settings(steps), current
