"""A Hugging Face encoder as the source of word vectors."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from pydfs._errors import ModelError
from pydfs._neural.data import Batch, Vocabulary

_MAX_PIECES = 8  # of one word; the rest of a long URL says nothing about its syntax
_MAX_WINDOW = 256
_CACHED_FORMS = 500_000


class PretrainedEncoder(nn.Module):
    """Each word's first piece, from the last layer and from the one two thirds of the way up."""

    def __init__(self, name: str, vocabulary: Vocabulary, with_weights: bool) -> None:
        super().__init__()
        self.tokenizer, self.model = _open(name, with_weights)
        config = self.model.config
        self.width = 2 * config.hidden_size
        pieces = self.model.get_input_embeddings().requires_grad_(False)
        # Many encoders are uncased, and case is the best clue to a name.
        self.shapes = nn.Embedding(len(vocabulary.counts["shape"]) + 1, pieces.embedding_dim)
        nn.init.zeros_(self.shapes.weight)
        self._pieces: dict[str, list[int]] = {}
        marked, bare = self.tokenizer(" a")["input_ids"], self._split("a")
        start = marked.index(bare[0])
        self._before, self._after = marked[:start], marked[start + len(bare) :]
        positions = getattr(config, "max_position_embeddings", _MAX_WINDOW)
        # RoBERTa and its kin reserve two positions.
        self._window = min(positions - 2, _MAX_WINDOW) - len(self._before) - len(self._after)

    def save_description(self, folder: Path) -> None:
        """All that it takes to build the encoder again without its hub."""
        self.tokenizer.save_pretrained(folder)
        self.model.config.save_pretrained(folder)

    def _split(self, form: str) -> list[int]:
        if form not in self._pieces:
            if len(self._pieces) > _CACHED_FORMS:
                self._pieces.clear()
            pieces = self.tokenizer(f" {form[:200]}", add_special_tokens=False)["input_ids"]
            self._pieces[form] = pieces[:_MAX_PIECES] or [self.tokenizer.unk_token_id or 0]
        return self._pieces[form]

    def forward(self, batch: Batch) -> torch.Tensor:
        rows: list[list[int]] = []
        shapes: list[list[int]] = []
        places = []  # for each sentence, each word's row and column
        for sentence, word_shapes in zip(
            batch.sentences, batch.field("shape").tolist(), strict=True
        ):
            words = [self._split(word.form) for word in sentence]
            pieces = [piece for word in words for piece in word]
            piece_shapes = [s for word, s in zip(words, word_shapes, strict=False) for _ in word]
            firsts = list(itertools.accumulate(map(len, words[:-1]), initial=0))
            found = []
            for start, owned in windows(len(pieces), self._window):
                offset = len(self._before) - start
                found += [(len(rows), first + offset) for first in firsts if first in owned]
                inside = slice(start, start + self._window)
                rows.append([*self._before, *pieces[inside], *self._after])
                shapes.append(
                    [0] * len(self._before) + piece_shapes[inside] + [0] * len(self._after)
                )
            places.append(found)
        states = self._encode(batch, rows, shapes)
        flat = [[row * states.shape[1] + column for row, column in found] for found in places]
        return nn.functional.embedding(batch.pad(flat, 0), states.flatten(0, 1))

    def _encode(
        self, batch: Batch, rows: Sequence[list[int]], shapes: Sequence[list[int]]
    ) -> torch.Tensor:
        ids = batch.pad(rows, -1)
        inputs = self.model.get_input_embeddings()(ids.clamp(min=0))
        layers = self.model(
            inputs_embeds=inputs + self.shapes(batch.pad(shapes, 0)),
            attention_mask=(ids >= 0).long(),
            output_hidden_states=True,
        ).hidden_states
        return torch.cat([layers[2 * (len(layers) - 1) // 3], layers[-1]], -1)


def windows(pieces: int, size: int) -> Iterator[tuple[int, range]]:
    """Each window's start, and the pieces that it has the most context for."""
    start = owned = 0
    while start + size < pieces:
        end = start + size - size // 4
        yield start, range(owned, end)
        start, owned = start + size // 2, end
    yield start, range(owned, pieces)


def _open(name: str, with_weights: bool) -> tuple[Any, Any]:
    import transformers

    library: Any = transformers
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    safe = {"trust_remote_code": False}
    try:
        config = library.AutoConfig.from_pretrained(name, **safe)
        # On a CPU, drawing its masks and the fused kernel's gradient each cost more than they give.
        config.attention_probs_dropout_prob = 0.0
        options: dict[str, Any] = {"attn_implementation": "eager", **safe}
        tokenizer = library.AutoTokenizer.from_pretrained(name, **safe)
        if not with_weights:
            return tokenizer, library.AutoModel.from_config(config, **options).float()
        options |= {"config": config, "use_safetensors": True}
        return tokenizer, library.AutoModel.from_pretrained(name, **options).float()
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"{name}: cannot load the encoder: {cause}") from None
