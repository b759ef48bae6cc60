"""Order templates by greedy forward selection, and cut them into groups of about equal gain."""

import math

from pydfs import _core
from pydfs._models.templates import Group, format_groups, of_kind, parse_groups
from pydfs._train.job import Job
from pydfs._train.sparse.scorers import train_scorers
from pydfs._train.treebank import Split

_LANES = 8  # Templates are scored eight at a time, so groups come in eights.
_MAX_HELD_OUT_WORDS = 30_000  # The cache holds every template's score on each of their arcs.
_SHORTLIST_RATIO = 2

Ranking = list[tuple[str, float]]


def rank_groups(job: Job, split: Split, groups: list[Group]) -> list[Group]:
    """Return the same templates, with those for arcs reordered and regrouped."""
    treebank = job.treebank
    others = [group for group in groups if group.kind != "arcs"]
    templates = list(dict.fromkeys(t for group in of_kind(groups, "arcs") for t in group.templates))
    plain = [template for template in templates if not _reads_tree(template, groups[0])]
    within_limit = treebank.words[split.held_out].cumsum() <= _MAX_HELD_OUT_WORDS
    held_out = treebank.sample(split.held_out[within_limit])

    def rank(before: list[Group], pool: list[str]) -> Ranking:
        trial = [*before, Group("arcs", pool), *(g for g in others if g.kind != "siblings")]
        (model,) = train_scorers(job, [split.train], trial, ["arcs"])
        return _core.rank_templates(model, held_out, len(before), len(before) + 1)

    # Weights learned among hundreds of templates say little about the best few, so the first
    # group comes from ever shorter lists, each with weights of its own.
    shortlist = plain
    while len(shortlist) > _LANES:
        keep = max(len(shortlist) // _SHORTLIST_RATIO, _LANES)
        shortlist = [text for text, _ in rank([], shortlist)[:keep]]
    ranked = [Group("arcs", shortlist)]
    count = math.ceil(math.log2(max(len(templates) / _LANES, 1)))

    def add_groups(pool: list[str], limit: int | None) -> None:
        placed = {template for group in ranked for template in group.templates}
        if rest := [template for template in pool if template not in placed]:
            shares = max(count + 1 - len(ranked), 1)
            ranked.extend(cut_into_groups(rank(ranked, rest), shares, len(placed))[:limit])

    if len(plain) < len(templates):
        # Templates that read the tree need a fairly good one, so they wait for one more group.
        add_groups(plain, 1)
    add_groups(templates, None)
    return ranked + others


def _reads_tree(template: str, first: Group) -> bool:
    text = format_groups([first, Group("arcs", [template])])
    return parse_groups(text.encode(), "templates")[1].reads_tree


def cut_into_groups(ranking: Ranking, shares: int, before: int) -> list[Group]:
    """Cut the ranking into groups that each add about an equal share of its gain.

    Hundreds of templates may gain next to nothing, and arcs are dropped only between groups, so
    no group is larger than those before it together, which hold ``before`` templates at first.
    """
    accuracies = [accuracy for _, accuracy in ranking]
    share = (max(accuracies) - accuracies[0]) / shares
    groups: list[Group] = []
    start = 0
    while start < len(ranking):
        target = accuracies[max(start - 1, 0)] + share if len(groups) < shares else math.inf
        limit = min(start + max(before + start, _LANES), len(ranking))
        end = next(
            (e for e in range(start + _LANES, limit, _LANES) if accuracies[e - 1] >= target), limit
        )
        end = len(ranking) if len(ranking) - end < _LANES else end
        groups.append(Group("arcs", [text for text, _ in ranking[start:end]]))
        start = end
    return groups
