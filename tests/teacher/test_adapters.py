"""The teacher's fast arithmetic and decoding, against plain references."""

import itertools

import numpy as np
import pytest

from pydfs import _core

pytestmark = pytest.mark.neural


@pytest.fixture
def layer_and_rows():
    """As in a real encoder, one channel is far larger than the others, and off centre."""
    import torch

    from pydfs._teacher.adapters import AdaptedLinear

    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(96, 64).requires_grad_(False), torch.randn(50, 96)
    rows[:, 3] = 20 * rows[:, 3] + 300
    linear.weight[:, 3] /= 50
    layer = AdaptedLinear(linear, 4)
    layer.bias.requires_grad_(True)
    torch.nn.init.normal_(layer.up, std=0.3)
    layer.calibrate(rows)
    return layer, rows.requires_grad_(True)


def plain(layer, rows):
    smoothed = (rows - layer.centre) / layer.scale
    return rows @ layer.weight.T + layer.bias + smoothed @ layer.down.T @ layer.up.T


def error(found, wanted):
    return float(((found - wanted).norm() / wanted.norm()).detach())


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_every_path_gives_the_plain_product_and_gradients(layer_and_rows, int8, tolerance):
    import torch

    from pydfs._teacher.devices import has_int8

    layer, rows = layer_and_rows
    layer.uses_int8 = int8 and has_int8(rows.device)
    inputs, direction = (rows, layer.down, layer.up, layer.bias), torch.randn(50, 64)
    found, wanted = layer.train()(rows), plain(layer, rows)
    assert error(found, wanted) < tolerance
    gradients = (torch.autograd.grad(one, inputs, direction) for one in (found, wanted))
    assert max(map(error, *gradients)) < tolerance
    with torch.no_grad():
        assert error(layer.eval()(rows), wanted) < tolerance
        layer.train().up.neg_()  # The merged weights must follow.
        assert error(layer.eval()(rows), plain(layer, rows)) < tolerance


def test_int8_sums_are_exact_at_the_extremes():
    import torch

    from pydfs._teacher.devices import has_int8
    from pydfs._teacher.int8 import Int8Product

    if has_int8(torch.device("cpu")):
        signs = torch.tensor([[1.0], [-1.0], [0.0]]).expand(-1, 3072)
        assert torch.allclose(Int8Product(signs)(signs.contiguous()), signs @ signs.T)


@pytest.mark.parametrize("width", [1, 7, 96, 769])
def test_the_core_rounds_each_smoothed_row_to_its_nearest_levels(width):
    rng = np.random.default_rng(width)
    rows, (centres, factors) = (rng.normal(size=(n, width)).astype(np.float32) for n in (9, 2))
    rows *= np.logspace(-3, 3, 9, dtype=np.float32)[:, None]
    rows[0] = centres
    levels, steps = _core.quantize_rows(rows, centres, factors)
    smoothed = (rows - centres) * factors
    assert np.allclose(127 * steps[:, 0], abs(smoothed).max(1), atol=1e-20)
    assert (abs((levels.astype(int) - _core.ZERO_LEVEL) * steps - smoothed) <= 0.501 * steps).all()
    with pytest.raises(ValueError, match="each column"):
        _core.quantize_rows(rows, centres[1:], factors[1:])


def test_rounded_matrices_come_back_within_half_a_step(tmp_path):
    import torch

    from pydfs._teacher.folder import quantized, read_tensors, write_tensors

    torch.manual_seed(0)
    matrix = torch.randn(40, 500) * torch.logspace(-3, 3, 40)[:, None]
    tensors = {"matrix": matrix, "zeros": torch.zeros(2, 2), "vector": torch.randn(3)}
    write_tensors(tmp_path / "weights", quantized(tensors))
    found = read_tensors(tmp_path / "weights")
    assert found.keys() == tensors.keys() and (tmp_path / "weights").stat().st_size < 21_000
    assert ((found["matrix"] - matrix).abs() <= matrix.abs().amax(1, keepdim=True) / 253).all()
    assert all(torch.equal(found[name], tensors[name]) for name in ("zeros", "vector"))


def test_entity_decoding_agrees_with_exhaustive_search():
    from pydfs._io.iob2 import well_formed
    from pydfs._teacher.tagging import best_entities

    tags, rng = ["O", "B-A", "I-A", "B-B", "I-B"], np.random.default_rng(0)
    for length in (1, 2, 3, 4) * 5:
        scores = rng.normal(size=(length, len(tags)))
        paths = (list(path) for path in itertools.product(tags, repeat=length))
        best = max(
            (path for path in paths if well_formed(path) == path),
            key=lambda path: sum(row[tags.index(t)] for row, t in zip(scores, path, strict=True)),
        )
        assert best_entities(scores, tags) == best
