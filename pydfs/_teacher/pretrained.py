"""A Hugging Face encoder as the source of word vectors."""

import contextlib
import functools
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from pydfs._base.errors import ModelError
from pydfs._teacher.batch import Batch
from pydfs._teacher.vocabulary import UNKNOWN, Vocabulary, Words, word_shape

_MAX_SUBWORDS = 8  # The rest of a long word, such as a URL, says nothing about its syntax.
_MAX_WINDOW = 256
_CACHED_FORMS = 500_000
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI")


class PretrainedEncoder(nn.Module):
    """Represents a word by its first subword, at the last layer and two thirds of the way up."""

    def __init__(
        self, name: str, vocabulary: Vocabulary, with_weights: bool, device: torch.device
    ) -> None:
        super().__init__()
        self.tokenizer, whole = open_encoder(name, with_weights, device)
        config = self._config = whole.config
        self.model = whole.get_encoder() if config.is_encoder_decoder else whole
        self.width = 2 * _probe(name, self.model)
        embeddings = self.model.get_input_embeddings().requires_grad_(False)
        # Many encoders are uncased, and case is the best clue to a proper noun.
        self.shapes = nn.Embedding(len(vocabulary.counts["shape"]) + 1, embeddings.embedding_dim)
        nn.init.zeros_(self.shapes.weight)
        self._split = functools.lru_cache(_CACHED_FORMS)(subword_splitter(self.tokenizer))
        marked = self.tokenizer(" a")["input_ids"]
        bare = self.tokenizer(" a", add_special_tokens=False)["input_ids"]
        start = marked.index(bare[0])
        self._before, self._after = marked[:start], marked[start + len(bare) :]
        # RoBERTa and its relatives reserve two positions. T5 names no limit, and XLNet says -1.
        positions = (getattr(config, "max_position_embeddings", None) or 0) - 2
        special = len(self._before) + len(self._after)
        self._window = (min(positions, _MAX_WINDOW) if positions > 0 else _MAX_WINDOW) - special
        if self._window < 2:
            raise ModelError(f"{name}: the encoder reads too few subwords at once")

    def save_description(self, folder: Path) -> None:
        """Save what is needed to rebuild the encoder without its hub."""
        self.tokenizer.save_pretrained(folder)
        self._config.save_pretrained(folder)

    def count_subwords(self, sentence: Words) -> int:
        return sum(len(self._split(word.form)) for word in sentence)

    def forward(self, batch: Batch) -> torch.Tensor:
        rows: list[list[int]] = []  # A long sentence takes one row for each of its windows.
        shape_rows: list[list[int]] = []
        places = []  # For each sentence, the row and column of each word's first subword.
        shape_ids = batch.vocabulary.input_ids["shape"]
        before, after = self._before, self._after
        for sentence in batch.sentences:
            subwords: list[int] = []
            shapes: list[int] = []
            firsts = []
            for word in sentence:
                own = self._split(word.form)
                firsts.append(len(subwords))
                subwords += own
                shapes += [shape_ids.get(word_shape(word.form), UNKNOWN)] * len(own)
            starts, owners = windows(len(subwords), self._window, firsts)
            pairs = zip(firsts, owners, strict=True)
            places.append([(len(rows) + n, len(before) + first - starts[n]) for first, n in pairs])
            for start in starts:
                inside = slice(start, start + self._window)
                rows.append(before + subwords[inside] + after)
                shape_rows.append([UNKNOWN] * len(before) + shapes[inside] + [UNKNOWN] * len(after))
        states = self._encode(batch, rows, shape_rows)
        flat = [[row * states.shape[1] + column for row, column in found] for found in places]
        return nn.functional.embedding(batch.pad(flat), states.flatten(0, 1))

    def _encode(
        self, batch: Batch, rows: Sequence[list[int]], shapes: Sequence[list[int]]
    ) -> torch.Tensor:
        ids = batch.pad(rows, -1)
        inputs = self.model.get_input_embeddings()(ids.clamp(min=0))
        layers = self.model(
            inputs_embeds=inputs + self.shapes(batch.pad(shapes)),
            attention_mask=(ids >= 0).long(),
            output_hidden_states=True,
        ).hidden_states
        return torch.cat([layers[2 * (len(layers) - 1) // 3], layers[-1]], -1)


def _follows_space(letter: str) -> bool:
    """Whether a word that starts with this letter normally has a space before it."""
    return letter.isalnum() and not unicodedata.name(letter, "").startswith(_UNSPACED_SCRIPTS)


def windows(subwords: int, size: int, wanted: Sequence[int]) -> tuple[list[int], list[int]]:
    """Return where each window starts, and which gives each wanted subword the most context."""
    if subwords <= size:
        return [0], [0] * len(wanted)
    starts = [*range(0, subwords - size, size // 2), subwords - size]
    centres = np.array(starts) + (size - 1) / 2
    return starts, np.abs(np.subtract.outer(wanted, centres)).argmin(1).tolist()


def subword_splitter(tokenizer: Any) -> Callable[[str], list[int]]:
    spaces = set(tokenizer.convert_tokens_to_ids(list("▁Ġ"))) - {tokenizer.unk_token_id}

    def split(form: str) -> list[int]:
        ids: list[int] = tokenizer.encode(f" {form[:200]}", add_special_tokens=False)
        if len(ids) > 1 and ids[0] in spaces and not _follows_space(form[0]):
            del ids[0]
        return ids[:_MAX_SUBWORDS] or [tokenizer.unk_token_id or 0]

    return split


def _probe(name: str, model: Any) -> int:
    """Return the width of the model's vectors. Refuse it unless it gives one for each subword."""
    ids = torch.ones((1, 3), dtype=torch.long)
    with contextlib.suppress(Exception), torch.no_grad():  # Each model fails in its own way.
        inputs = model.eval().get_input_embeddings()(ids)
        output = model(inputs_embeds=inputs, attention_mask=ids, output_hidden_states=True)
        (shape,) = {tuple(layer.shape) for layer in output.hidden_states[1:]}
        if shape[:-1] == ids.shape:
            return int(shape[-1])
    raise ModelError(
        f"{name}: a model of type {model.config.model_type} cannot be the encoder; "
        "choose one like BERT, XLM-RoBERTa, XLNet or T5"
    )


def open_encoder(name: str, with_weights: bool, device: torch.device) -> tuple[Any, Any]:
    import transformers

    library: Any = transformers
    library.logging.set_verbosity_error()
    library.logging.disable_progress_bar()
    safe = {"trust_remote_code": False}
    try:
        config = library.AutoConfig.from_pretrained(name, **safe)
        # On a CPU, attention dropout and the fused attention's gradient are both slow.
        config.attention_probs_dropout_prob = 0.0
        options: dict[str, Any] = {"attn_implementation": "eager"} if device.type == "cpu" else {}
        options |= safe
        tokenizer = library.AutoTokenizer.from_pretrained(name, **safe)
        if not with_weights:
            return tokenizer, library.AutoModel.from_config(config, **options).float()
        options |= {"config": config, "use_safetensors": True}
        return tokenizer, library.AutoModel.from_pretrained(name, **options).float()
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"{name}: cannot load the encoder: {cause}") from None
