"""A Hugging Face encoder as the source of word vectors."""

import contextlib
import itertools
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import nn

from pydfs._base.errors import ModelError
from pydfs._neural.data import UNKNOWN, Batch, Vocabulary, Words, shape

_MAX_PIECES = 8  # of one word; the rest of a long URL says nothing about its syntax
_MAX_WINDOW = 256
_CACHED_FORMS = 500_000
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI")


class PretrainedEncoder(nn.Module):
    """Each word's first piece, from the last layer and from the one two thirds of the way up."""

    def __init__(
        self, name: str, vocabulary: Vocabulary, with_weights: bool, device: torch.device
    ) -> None:
        super().__init__()
        self.tokenizer, whole = open_encoder(name, with_weights, device)
        config = self._config = whole.config
        self.model = whole.get_encoder() if config.is_encoder_decoder else whole
        self.width = 2 * _probe(name, self.model)
        pieces = self.model.get_input_embeddings().requires_grad_(False)
        # Many encoders are uncased, and case is the best clue to a name.
        self.shapes = nn.Embedding(len(vocabulary.counts["shape"]) + 1, pieces.embedding_dim)
        nn.init.zeros_(self.shapes.weight)
        self._pieces: dict[str, list[int]] = {}
        marked = self.tokenizer(" a")["input_ids"]
        bare = self.tokenizer(" a", add_special_tokens=False)["input_ids"]
        start = marked.index(bare[0])
        self._before, self._after = marked[:start], marked[start + len(bare) :]
        # RoBERTa and its kin reserve two positions. T5 names no limit, and XLNet says -1.
        positions = (getattr(config, "max_position_embeddings", None) or 0) - 2
        marks = len(self._before) + len(self._after)
        self._window = (min(positions, _MAX_WINDOW) if positions > 0 else _MAX_WINDOW) - marks
        if self._window < 2:
            raise ModelError(f"{name}: the encoder reads too few pieces at once")

    def save_description(self, folder: Path) -> None:
        """All that it takes to build the encoder again without its hub."""
        self.tokenizer.save_pretrained(folder)
        self._config.save_pretrained(folder)

    def _split(self, sentences: Sequence[Words]) -> list[list[list[int]]]:
        """The pieces of each word of each sentence."""
        known = self._pieces
        if len(known) > _CACHED_FORMS:
            known.clear()
        if new := list({w.form for sentence in sentences for w in sentence if w.form not in known}):
            known.update(zip(new, split_words(self.tokenizer, new), strict=True))
        return [[known[word.form] for word in sentence] for sentence in sentences]

    def count_pieces(self, sentences: Sequence[Words]) -> list[int]:
        return [sum(map(len, words)) for words in self._split(sentences)]

    def forward(self, batch: Batch) -> torch.Tensor:
        rows: list[list[int]] = []
        shapes: list[list[int]] = []
        places = []  # for each sentence, each word's row and column
        shape_ids = batch.vocabulary.ids["shape"]
        for sentence, words in zip(batch.sentences, self._split(batch.sentences), strict=True):
            word_shapes = [shape_ids.get(shape(word.form), UNKNOWN) for word in sentence]
            pieces = [piece for word in words for piece in word]
            piece_shapes = [s for word, s in zip(words, word_shapes, strict=False) for _ in word]
            firsts = list(itertools.accumulate(map(len, words[:-1]), initial=0))
            starts, owners = windows(len(pieces), self._window, firsts)
            found = [
                (len(rows) + owner, len(self._before) + first - starts[owner])
                for first, owner in zip(firsts, owners, strict=True)
            ]
            for start in starts:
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


def _follows_space(letter: str) -> bool:
    """Whether a word that starts so has a space before it in the text that the encoder has read."""
    return letter.isalnum() and not unicodedata.name(letter, "").startswith(_UNSPACED_SCRIPTS)


def windows(pieces: int, size: int, wanted: Sequence[int]) -> tuple[list[int], list[int]]:
    """Where each window starts, and for each wanted piece the window with most context for it."""
    if pieces <= size:
        return [0], [0] * len(wanted)
    spans = sliding_window_view(np.arange(pieces), size)[[*range(0, pieces - size, size // 2), -1]]
    owners = np.abs(np.subtract.outer(wanted, spans.mean(1))).argmin(1)
    return spans[:, 0].tolist(), owners.tolist()


def split_words(tokenizer: Any, forms: Sequence[str]) -> list[list[int]]:
    """The pieces of each form."""
    blanks = set(tokenizer.convert_tokens_to_ids(list("▁Ġ"))) - {tokenizer.unk_token_id}
    found = tokenizer([f" {form[:200]}" for form in forms], add_special_tokens=False)["input_ids"]
    for form, pieces in zip(forms, found, strict=True):
        if len(pieces) > 1 and pieces[0] in blanks and not _follows_space(form[0]):
            del pieces[0]
    return [pieces[:_MAX_PIECES] or [tokenizer.unk_token_id or 0] for pieces in found]


def _probe(name: str, model: Any) -> int:
    """The width of its vectors; or a refusal, unless it gives one for each piece of a text."""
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
        # On a CPU, drawing its masks and the fused kernel's gradient each cost more than they give.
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
