"""A pretrained encoder whose own weights stay frozen, with adapters in its upper layers."""

import contextvars
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from pydfs._teacher.adapters import AdaptedLinear
from pydfs._teacher.batch import pad
from pydfs._teacher.devices import has_int8
from pydfs._teacher.pretrained import fingerprint, open_encoder, vector_width
from pydfs._teacher.subwords import Subwords

# The top layers of a masked language model serve its own task, and add nothing to syntax.
DEPTH = 0.75
_RANK = 24
_MASKED_SHARE = 0.03  # Training hides this share of the subwords.
# The library's layers take no argument of ours, so each thread passes it to a hook in this way.
_conditions = contextvars.ContextVar[torch.Tensor | None]("conditions")


class AdaptedEncoder(nn.Module):
    """The lowest third of the layers have no adapters, so gradients need not go through them."""

    def __init__(self, name: str, device: torch.device, depth: float = DEPTH) -> None:
        super().__init__()
        tokenizer, whole = open_encoder(name, True, device, depth)
        self.model = whole.get_encoder() if whole.config.is_encoder_decoder else whole
        self.width = vector_width(name, self.model)
        self.subwords = Subwords(name, tokenizer, whole.config)
        self.fingerprint = fingerprint(self.model)
        self._whole, self._device = (whole,), device  # The tuple keeps it out of the parameters.

    def save_pretrained(self, folder: Path) -> None:
        """Save the frozen encoder. This must come before `add_adapters`."""
        self.subwords.tokenizer.save_pretrained(folder)
        self._whole[0].save_pretrained(folder)

    def add_adapters(self) -> None:
        self.model.requires_grad_(False)
        for dropout in (one for one in self.model.modules() if isinstance(one, nn.Dropout)):
            dropout.p = 0  # It is slow on a CPU, and masked subwords do the same job.
        layers = self._layers()
        frozen = len(layers) // 3
        for number, layer in enumerate(layers):
            _replace_linear_layers(layer, 0 if number < frozen else _RANK)
            for name, weight in layer.named_parameters():
                is_small = weight.dim() == 1 or name.endswith((".down", ".up"))
                weight.requires_grad_(is_small and number >= frozen)
        layers[frozen].register_forward_pre_hook(_add_conditions)
        self.use_int8(has_int8(self._device))

    def use_int8(self, wanted: bool) -> None:
        for layer in self._linear_layers():
            layer.uses_int8 = wanted

    @torch.no_grad()
    def calibrate(self, sentences: Sequence[list[int]]) -> None:
        """Set the smoothing of every layer, before any training."""

        def observe(layer: AdaptedLinear, inputs: tuple[torch.Tensor]) -> None:
            samples[layer].append(inputs[0].flatten(0, -2).float())

        samples: dict[AdaptedLinear, list[torch.Tensor]] = {k: [] for k in self._linear_layers()}
        hooks = [layer.register_forward_pre_hook(observe) for layer in samples]
        self.eval().use_int8(False)
        for sentence in sentences:
            self([sentence])
        for hook, (layer, inputs) in zip(hooks, samples.items(), strict=True):
            hook.remove()
            if inputs:
                layer.calibrate(torch.cat(inputs))
        self.use_int8(has_int8(self._device))

    def forward(
        self, sentences: Sequence[list[int]], conditions: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, list[list[int]]]:
        """Return a table of vectors, and each subword's row in it.

        Each sentence's row of ``conditions`` is added to the input of the first adapted layer.
        """
        rows = self.subwords.lay_out(sentences)
        ids = pad(rows.subwords, self._device, -1)
        present, ids = ids >= 0, ids.clamp(min=0)
        embeddings, mask = self.model.get_input_embeddings(), self.subwords.tokenizer.mask_token_id
        if self.training and mask is not None and mask < len(embeddings.weight):
            is_hidden = torch.rand(ids.shape, device=ids.device) < _MASKED_SHARE
            is_hidden[:, : len(self.subwords.before)] = False
            ids = ids.masked_fill(is_hidden, mask)
        _conditions.set(None if conditions is None else conditions[rows.sentences, None])
        states = self.model(inputs_embeds=embeddings(ids), attention_mask=present.long())[0]
        return states.flatten(0, 1), rows.places

    def _layers(self) -> list[nn.Module]:
        """A model whose layers share their weights counts as one layer."""
        count = getattr(self.model.config, "num_hidden_layers", 0)
        lists = (one for one in self.model.modules() if isinstance(one, nn.ModuleList))
        return next((list(one) for one in lists if len(one) == count), [self.model])

    def _linear_layers(self) -> list[AdaptedLinear]:
        return [one for one in self.model.modules() if isinstance(one, AdaptedLinear)]


def _add_conditions(_: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    conditions = _conditions.get(None)
    return inputs if conditions is None else (inputs[0] + conditions, *inputs[1:])


def _replace_linear_layers(module: nn.Module, rank: int) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, AdaptedLinear(child, rank))
        else:
            _replace_linear_layers(child, rank)
