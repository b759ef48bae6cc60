"""A frozen encoder's products on bytes, which an x86 CPU does at least half as fast again."""

import torch
from torch import nn

_LARGEST = 127


def has_byte_products(device: torch.device) -> bool:
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def _largest_weight() -> int:
    """Without VNNI, two products are summed in 16 bits, which whole bytes would overflow."""
    return _LARGEST if getattr(torch.cpu, "_is_vnni_supported", bool)() else _LARGEST // 2


class ByteLinear(nn.Module):
    """Each row of the input and of the weights is rounded on a scale of its own."""

    def __init__(self, layer: nn.Linear, typical: torch.Tensor) -> None:
        """A few columns of the ``typical`` inputs are far above the rest, and would leave those no
        precision, so the weights take a share of them (Xiao and others 2023)."""
        super().__init__()
        weights, self._centre = layer.weight.float(), typical.mean(0).to(layer.weight.dtype)
        self._bias = (layer.bias + weights @ self._centre.float()).to(layer.bias.dtype)
        sizes = typical.std(0) / weights.norm(dim=0)
        shares = (sizes / sizes.median()).clamp(min=1).sqrt()
        self._scales, weights = 1 / shares, weights * shares
        self._steps = weights.abs().amax(1).clamp(min=1e-9) / _largest_weight()
        rounded = (weights / self._steps[:, None]).round().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self._zeros = torch.zeros(len(weights), dtype=torch.long)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = (inputs.flatten(0, -2) - self._centre).float().mul_(self._scales)
        steps = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp(min=1e-9) / _LARGEST
        rounded = rows.mul_(1 / steps).add_(128.5).to(torch.uint8)
        sums = torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,
            128,
            self._packed,
            self._steps,
            self._zeros,
            None,
            1.0,
            0,
            inputs.dtype,
            "none",
            [],
            "",
        )
        outputs: torch.Tensor = sums.mul_(steps.to(inputs.dtype)).add_(self._bias)
        return outputs.view(*inputs.shape[:-1], -1)


@torch.no_grad()
def use_bytes(model: nn.Module, ids: torch.Tensor) -> None:
    """Replace the linear layers that these typical pieces pass through."""
    typical: dict[nn.Module, torch.Tensor] = {}

    def measure(layer: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        typical[layer] = inputs[0].flatten(0, -2).float()

    layers = {name: part for name, part in model.named_modules() if isinstance(part, nn.Linear)}
    for layer in layers.values():
        layer.register_forward_pre_hook(measure)
    model(ids)
    for name, layer in layers.items():
        if len(typical.get(layer, ())) > 1 and layer.bias is not None:
            model.set_submodule(name, ByteLinear(layer, typical[layer]))
