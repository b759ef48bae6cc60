"""Vectors from the lower two thirds of a pretrained encoder, which is not trained.

A sentence then passes through it once, however often it is learned from. That is what lets one CPU
core train a teacher in minutes.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from language_build.byte_layers import has_byte_products, use_bytes
from pydfs._neural import folder
from pydfs._neural.data import Batch, Words, group_by_length
from pydfs._neural.lessons import digest_of
from pydfs._neural.parsing import has_bfloat16
from pydfs._neural.pretrained import open_encoder, split_words

_BATCH_PIECES = 800


class FrozenWords(nn.Module):
    """For each word, the mean of its pieces in the top layer, and its last piece lower down."""

    def __init__(self, name: str, cache: Path, device: torch.device) -> None:
        super().__init__()
        self._name, self._cache, self._device = name, cache, device
        self._tokenizer, model = open_encoder(name, True, device)
        model.encoder.layer = model.encoder.layer[: max(2 * len(model.encoder.layer) // 3, 1)]
        model = model.to(device, torch.bfloat16 if has_bfloat16(device) else torch.float32)
        self._run = model.eval().__call__  # Not a submodule: its weights are never saved.
        self._to_round = [model] * has_byte_products(device)  # once there is text to measure
        self._window = model.config.max_position_embeddings - 4
        self.width = 2 * model.config.hidden_size
        self.centre = torch.zeros(self.width, device=device)
        self._known: dict[tuple[str, ...], torch.Tensor] = {}

    def remember(self, sentences: Sequence[Words]) -> torch.Tensor:
        """Keep these sentences' vectors less their mean, which is returned. It is mostly their
        language, so without it one language's lessons carry over to another."""
        forms = [tuple(word.form for word in words) for words in sentences]
        path = self._cache / digest_of([self._name, *map("\t".join, forms)])[:32]
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            folder.write_tensors(path, {"vectors": torch.cat(self._encode(forms))})
        vectors = folder.read_tensors(path)["vectors"].to(self._device)
        centre: torch.Tensor = vectors[:: len(vectors) // 20_000 + 1].float().mean(0)
        self._known.update(
            zip(forms, (vectors - centre.half()).split([*map(len, forms)]), strict=True)
        )
        return centre

    def forward(self, batch: Batch) -> torch.Tensor:
        """The sentences end to end. Those not remembered lose `centre`."""
        forms = [tuple(word.form for word in words) for words in batch.sentences]
        if all(own in self._known for own in forms):
            return torch.cat([self._known[own] for own in forms]).float()
        return torch.cat(self._encode(forms)).float() - self.centre

    @torch.no_grad()
    def _encode(self, sentences: Sequence[tuple[str, ...]]) -> list[torch.Tensor]:
        tokenizer, found = self._tokenizer, {}
        forms = list({form for own in sentences for form in own})
        split = dict(zip(forms, split_words(tokenizer, forms), strict=True))
        pieces = [[x for form in own for x in split[form]][: self._window] for own in sentences]
        if self._to_round:
            some = [x for own in pieces[:: len(pieces) // 20 + 1] for x in own][: self._window]
            typical = [tokenizer.cls_token_id, *some, tokenizer.sep_token_id]
            use_bytes(self._to_round.pop(), torch.tensor([typical]))
        for numbers in group_by_length([*map(len, pieces)], _BATCH_PIECES):
            rows = [[tokenizer.cls_token_id, *pieces[at], tokenizer.sep_token_id] for at in numbers]
            ids = nn.utils.rnn.pad_sequence([*map(torch.tensor, rows)], True, -1).to(self._device)
            ids, present = ids.masked_fill(ids < 0, tokenizer.pad_token_id), (ids >= 0).long()
            layers = self._run(ids, present, output_hidden_states=True).hidden_states
            sums, lower = layers[-1].float().cumsum(1), layers[3 * len(layers) // 5].float()
            for row, at in enumerate(numbers):
                sizes = np.array([len(split[form]) for form in sentences[at]])
                # Words past the encoder's window share its last piece.
                lasts = np.minimum(sizes.cumsum(), self._window)
                sizes = np.minimum(sizes, lasts)
                counts = torch.as_tensor(sizes, device=self._device)[:, None]
                means = (sums[row, lasts] - sums[row, lasts - sizes]) / counts
                found[at] = torch.cat([means, lower[row, lasts]], 1).half()
        return [found[at] for at in range(len(sentences))]
