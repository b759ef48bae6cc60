"""Large margins under local constraints, with a Laplacian (Wang, Cherry, Lizotte and Schuurmans
2006).

Each arc that a gold tree lacks should score 1 less than the gold arcs into its two words. The
weights of similar word pairs are drawn together, which gives one to pairs that no tree has.
"""

import numpy as np
from scipy import optimize, sparse

from pydfs import _core
from pydfs._methods.wang.arc_matrix import ArcMatrix, as_tables
from pydfs._methods.wang.task import Task
from pydfs._train.sparse.word_classes import Numbers

_DECAY, _UNSEEN, LAPLACIAN = 10.0, 0.1, 3.0
_FROM_HEAD = 0.1  # This weights a constraint that compares arcs into different words.
_SIMILAR_WORDS = 6
_MIN_PAIR_COUNT = 3
_ITERATIONS = 60
_NATS = 4  # A margin of 1 becomes this many nats in the model.


def learn(task: Task, laplacian: float = LAPLACIAN) -> _core.Archive:
    arcs = ArcMatrix(task.model, task.job.treebank.sample(task.sentences))
    information = _mutual_information(task, arcs)
    one, other, similarities = _similar_links(task, arcs)
    real_valued = (arcs.features @ information).astype(np.float32)
    arcs.keep(np.unique(np.concatenate([arcs.useful_slots(), one, other])))
    ends = np.searchsorted(arcs.slots, [one, other])
    graph = sparse.coo_matrix((laplacian * similarities, ends), (len(arcs.slots),) * 2)
    smoothness = sparse.csgraph.laplacian(graph, symmetrized=True)
    # A pair that no sentence has would otherwise hold back the links that it is like.
    is_seen = arcs.features.getnnz(0) > 0
    decays = np.where(is_seen, _DECAY, _UNSEEN * smoothness.diagonal() + 1e-6)
    penalty = smoothness + sparse.diags(decays)
    weights = _minimise(arcs, real_valued, penalty.tocsr())
    by_slot = arcs.weights_by_slot(weights[:-1]) + weights[-1] * information
    return as_tables(task.model, _NATS * by_slot)


def _pair_slots(task: Task, arcs: ArcMatrix, heads: Numbers, modifiers: Numbers) -> Numbers:
    """Return each pair's slot with the head on the left. The next slot has it on the right."""
    keys = task.space.keys
    slots = _core.word_pair_slots(task.model, keys[heads], keys[modifiers])
    return arcs.last_table + slots.astype(np.int64)


def _mutual_information(task: Task, arcs: ArcMatrix) -> Numbers:
    """Return each slot's PMI. It depends only on the two words, so it can join their weight."""
    left, right, values = task.space.mutual_information(_MIN_PAIR_COUNT)
    information = np.zeros(len(arcs.slots), np.float32)
    information[_pair_slots(task, arcs, left, right)] = values
    information[_pair_slots(task, arcs, right, left) + 1] = values
    return information


def _similar_links(task: Task, arcs: ArcMatrix) -> tuple[Numbers, Numbers, Numbers]:
    """The slots of gold links and of pairs that are like them and occur, and their similarity."""
    space = task.space
    words, similarities = space.most_similar(_SIMILAR_WORDS, in_treebank=False)
    words = np.column_stack([np.arange(len(words)), words])
    roots = np.sqrt(np.column_stack([np.ones(len(words)), similarities]))
    numbers = space.numbers(arcs.forms)
    links = np.column_stack([numbers[arcs.heads], numbers[arcs.modifiers]])
    links = np.unique(np.column_stack([links, arcs.heads > arcs.modifiers])[arcs.gold], axis=0)
    head, modifier, leftward = links[((links[:, :2] >= 0) & (links[:, :2] < len(words))).all(1)].T
    own = _pair_slots(task, arcs, head, modifier) + leftward
    heads, modifiers = np.broadcast_arrays(words[head][:, :, None], words[modifier][:, None])
    in_order = np.where(leftward[:, None, None], [modifiers, heads], [heads, modifiers])
    occurs = np.isin(in_order[0] * len(space.keys) + in_order[1], space.near_pairs[0])
    link = np.nonzero(occurs)[0]
    slots = _pair_slots(task, arcs, heads[occurs], modifiers[occurs]) + leftward[link]
    alike = (roots[head][:, :, None] * roots[modifier][:, None])[occurs]
    return own[link], slots, alike / np.bincount(link, alike)[link].clip(1)


def _minimise(arcs: ArcMatrix, real_valued: Numbers, penalty: sparse.csr_matrix) -> Numbers:
    """Minimise squared slacks plus the penalty. The last weight is the real-valued feature's."""
    wrong = np.flatnonzero(arcs.known & ~arcs.gold)
    lower = np.concatenate([wrong, wrong])
    higher = arcs.gold_into[np.concatenate([arcs.modifiers[wrong], arcs.heads[wrong]])]
    costs = np.repeat([1, _FROM_HEAD], len(wrong))
    lower, higher, costs = (values[higher >= 0] for values in (lower, higher, costs))
    # Scaled by each feature's uses, the problem needs far fewer steps.
    uses = arcs.features.T @ np.ones(len(arcs.gold), np.float32) + penalty.diagonal()
    scale = np.append(uses, real_valued @ real_valued + 1) ** -0.5

    def objective(scaled: Numbers) -> tuple[float, Numbers]:
        weights = scaled * scale
        scores = arcs.features @ weights[:-1].astype(np.float32) + weights[-1] * real_valued
        slacks = (1 + scores[lower] - scores[higher]).clip(0)
        by_arc = np.bincount(lower, costs * slacks, len(scores))
        by_arc -= np.bincount(higher, costs * slacks, len(scores))
        pull = penalty @ weights[:-1]
        by_feature = arcs.features.T @ by_arc.astype(np.float32) + pull
        gradient = np.append(by_feature, by_arc @ real_valued)
        return (costs @ slacks**2 + weights[:-1] @ pull) / 2, gradient * scale

    limits = {"maxiter": _ITERATIONS, "maxcor": 5}
    found = optimize.minimize(objective, 0 * scale, jac=True, method="L-BFGS-B", options=limits)
    weights: Numbers = found.x * scale
    return weights
