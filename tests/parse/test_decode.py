import itertools

import numpy as np
import pytest
from helpers import is_projective, is_tree

from pydfs import decode

DECODERS = [decode.eisner, decode.agenda, decode.chu_liu_edmonds]


def total(scores, heads):
    return sum(scores[head, word] for word, head in enumerate(heads, 1))


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize("words", range(1, 6))
def test_matches_exhaustive_search(decoder, single_root, words):
    trees = [
        heads
        for heads in itertools.product(range(words + 1), repeat=words)
        if is_tree(heads, single_root)
        and (decoder is decode.chu_liu_edmonds or is_projective(heads))
    ]
    rng = np.random.default_rng(words)
    for density in (1, 1, 1, 0.7, 0.7, 0.5, 0.5, 0.3):
        scores = rng.normal(size=(words + 1, words + 1))
        allowed = rng.random(scores.shape) < density
        best = max(total(np.where(allowed, scores, -np.inf), heads) for heads in trees)
        if best == -np.inf:
            with pytest.raises(ValueError, match="no such tree"):
                decoder(scores, single_root, allowed=allowed)
        else:
            heads = decoder(scores, single_root, allowed=allowed)
            assert tuple(heads) in trees
            assert total(scores, heads) == pytest.approx(best)


@pytest.mark.parametrize("single_root", [True, False])
def test_uniform_cost_search_equals_eisner(single_root):
    rng = np.random.default_rng(0)
    for words in rng.integers(6, 45, 100):
        scores = rng.normal(size=(words + 1, words + 1))
        near = abs(np.subtract.outer(*[np.arange(words + 1)] * 2)) == 1
        allowed = near | (rng.random(scores.shape) < rng.random())
        found = decode.agenda(scores, single_root, allowed=allowed)
        assert found == decode.eisner(scores, single_root, allowed=allowed)


@pytest.mark.parametrize("decoder", DECODERS)
def test_scale_and_layout_do_not_matter(decoder):
    scores = np.random.default_rng(0).integers(-50, 50, (40, 40))
    wanted = decoder(scores)
    assert is_tree(wanted)
    for variant in (scores * 2.0**1017, scores.tolist(), np.asfortranarray(scores, np.float32)):
        assert decoder(variant) == wanted
    assert decoder([[0]]) == []


@pytest.mark.parametrize("decoder", DECODERS)
@pytest.mark.parametrize(
    "scores", [[], [1, 2], [[1, 2]], [[0, np.nan], [0, 0]], [[0, -np.inf], [0, 0]], [["a"]]]
)
def test_bad_scores_are_refused(decoder, scores):
    with pytest.raises(ValueError, match="scores must be"):
        decoder(scores)
