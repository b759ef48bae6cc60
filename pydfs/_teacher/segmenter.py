"""Cut text into words, for languages whose spaces do not mark them.

A BiLSTM decides for each character whether a word starts there. It reads the lowest layers of the
teacher's encoder, which have no adapters, and what the encoder's vocabulary says of the character
and its neighbours.
"""

import itertools
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from pydfs._base.errors import ModelError
from pydfs._teacher.adapted_encoder import AdaptedEncoder
from pydfs._teacher.batch import Array, group_by_length
from pydfs._teacher.encoders import run_both_ways
from pydfs._teacher.folder import read_tensors

_DEPTH = 0.25  # This share of the encoder's layers is read.
_WIDTH, _LSTM_WIDTH, _HASHED_WIDTH, _HASHES = 192, 128, 16, 40_000
_MATCHED_LENGTHS = (2, 3, 4, 5)
_MARKS = 3 + 2 * len(_MATCHED_LENGTHS)
_DROPOUT, _HIDDEN_SHARE = 0.25, 0.3
_BATCH_SIZE = 2000


class Characters(NamedTuple):
    """What the network reads. Each tensor has a row for each character that is not a space."""

    states: torch.Tensor  # The encoder's vector of the subword that it lies in.
    pieces: torch.Tensor  # The subwords that it is alone, and with the next character.
    hashes: torch.Tensor  # The character, its type, and its pairs with both neighbours.
    # Whether it follows a space, starts or ends a subword, and starts or ends any known one.
    marks: torch.Tensor


class Reader:
    """Turns text into `Characters`."""

    def __init__(self, encoder: str, device: torch.device) -> None:
        self._encoder = AdaptedEncoder(encoder, device, _DEPTH).to(device).eval()
        self.table = self._encoder.model.get_input_embeddings().weight.detach()
        self._tokenizer = self._encoder.subwords.tokenizer
        self._vocabulary: dict[str, int] = self._tokenizer.get_vocab()

    @torch.no_grad()
    def read(self, texts: Sequence[str]) -> list[Characters]:
        found = self._tokenizer(list(texts), add_special_tokens=False, return_offsets_mapping=True)
        subwords = [ids or [self._tokenizer.unk_token_id] for ids in found["input_ids"]]
        read = {}
        for batch in group_by_length(np.array(list(map(len, subwords))), _BATCH_SIZE):
            table, places = self._encoder([subwords[at] for at in batch])
            for at, rows in zip(batch, places, strict=True):
                read[at] = self._characters(texts[at], found["offset_mapping"][at], table[rows])
        return [read[at] for at in range(len(texts))]

    def _characters(
        self, text: str, offsets: Sequence[tuple[int, int]], states: torch.Tensor
    ) -> Characters:
        owners = np.zeros(len(text), np.int64)
        for number, (start, _) in enumerate(offsets):
            owners[start:] = number
        unknown, pieces, hashes, marks = self._tokenizer.unk_token_id, [], [], []
        places = [at for at, letter in enumerate(text) if not letter.isspace()]
        for at in places:
            letter, before, after = text[at], text[max(at - 1, 0) : at + 1], text[at : at + 2]
            pieces.append([self._vocabulary.get(one, unknown) for one in (letter, after)])
            kind = unicodedata.category(letter) + unicodedata.name(letter, "")[:4]
            hashes.append([_hash(one) for one in (kind, letter, before, after)])
            follows_space = at == 0 or text[at - 1].isspace()
            edges = [owners[at] != owners[n] if 0 <= n < len(text) else 1 for n in (at - 1, at + 1)]
            spans = [(at, at + n) for n in _MATCHED_LENGTHS]
            spans += [(at + 1 - n, at + 1) for n in _MATCHED_LENGTHS]
            matches = (
                a >= 0 and b <= len(text) and text[a:b] in self._vocabulary for a, b in spans
            )
            marks.append([follows_space, *edges, *matches])
        # Training keeps all its sentences' states, so they are stored in 16 bits.
        states = nn.functional.layer_norm(states, states.shape[1:])[owners[places]].half().cpu()
        return Characters(
            states, *(torch.tensor(np.array(x, int)) for x in (pieces, hashes, marks))
        )


def _hash(text: str) -> int:
    return zlib.crc32(text.encode()) % _HASHES


class Segmenter(nn.Module):
    """It is told which treebank's words to cut."""

    def __init__(self, reader: Reader, treebanks: Iterable[str]) -> None:
        super().__init__()
        self.reader, width = reader, reader.table.shape[1]
        self.treebanks = nn.ParameterDict({name: torch.zeros(_WIDTH) for name in treebanks})
        self.hashed = nn.Embedding(_HASHES, _HASHED_WIDTH)
        nn.init.zeros_(self.hashed.weight)
        self.pretrained = nn.Linear(3 * width, _WIDTH)
        self.spelling = nn.Linear(4 * _HASHED_WIDTH + _MARKS, _WIDTH)
        self.forwards, self.backwards = (
            nn.LSTM(_WIDTH, _LSTM_WIDTH, batch_first=True) for _ in range(2)
        )
        self.output = nn.Sequential(
            nn.Linear(2 * (2 * _LSTM_WIDTH + _WIDTH), _LSTM_WIDTH),
            nn.GELU(),
            nn.Linear(_LSTM_WIDTH, 1),
        )
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, sentences: Sequence[Characters], treebanks: Sequence[str]) -> torch.Tensor:
        """Return the log-odds that a word starts at each character, by sentence and character."""
        device = self.reader.table.device
        states, pieces, hashes, marks = (
            nn.utils.rnn.pad_sequence(list(column), batch_first=True).to(device)
            for column in zip(*sentences, strict=True)
        )
        embedded = nn.functional.layer_norm(self.reader.table[pieces], states.shape[-1:])
        hashed = self.hashed(hashes)
        if self.training:  # New text has many pairs of characters that the treebank lacks.
            hashed = hashed * (torch.rand_like(hashed[..., :1]) > _HIDDEN_SHARE)
        vectors = self.pretrained(torch.cat([states.float(), embedded.flatten(2)], -1))
        vectors = vectors + self.spelling(torch.cat([hashed.flatten(2), marks.float()], -1))
        conditions = torch.stack([self.treebanks[name] for name in treebanks])
        vectors = self.dropout(vectors + conditions[:, None])
        lengths = torch.tensor([[len(one.marks)] for one in sentences], device=device)
        context = run_both_ways(self.forwards, self.backwards, vectors, lengths)
        vectors = self.dropout(torch.cat([2 * context, vectors], -1))
        previous = nn.functional.pad(vectors, (0, 0, 1, -1))
        scores: torch.Tensor = self.output(torch.cat([previous, vectors], -1))
        return scores[..., 0]

    @torch.no_grad()
    def cut(self, texts: Sequence[str], treebank: str, joins_spaces: bool) -> list[list[str]]:
        """Each text is a sentence. Only with ``joins_spaces`` can a word have a space inside it."""
        sentences, words = self.reader.read(texts), {}
        for batch in group_by_length(np.array([len(one.marks) for one in sentences]), _BATCH_SIZE):
            scores = self([sentences[at] for at in batch], [treebank] * len(batch))
            for at, starts in zip(batch, (scores > 0).cpu().numpy(), strict=True):
                cut = _words(texts[at], starts)
                words[at] = cut if joins_spaces else [part for one in cut for part in one.split()]
        return [words[at] for at in range(len(texts))]


def _words(text: str, is_start: Array) -> list[str]:
    places = [at for at, letter in enumerate(text) if not letter.isspace()]
    starts = [0, *itertools.compress(places[1:], is_start[1:]), len(text)]
    return [text[start:end].strip() for start, end in itertools.pairwise(starts)]


def word_starts(forms: Iterable[str]) -> list[bool]:
    """Return whether a word starts at each character that is not a space."""
    return [at == 0 for form in forms for at in range(len("".join(form.split())))]


def word_f1(pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> float:
    """Each pair has a sentence's right words, and the words that were found."""
    shared = total = 0
    for pair in pairs:
        ends = (itertools.accumulate((len("".join(w.split())) for w in s), initial=0) for s in pair)
        right, found = (set(itertools.pairwise(one)) for one in ends)
        shared, total = shared + len(right & found), total + len(right) + len(found)
    return 200 * shared / total


def stored_treebanks(weights: Iterable[str]) -> list[str]:
    return [name.removeprefix("treebanks.") for name in weights if name.startswith("treebanks.")]


def load_segmenter(path: Path, encoder: str, device: torch.device) -> Segmenter:
    weights = read_tensors(path)
    segmenter = Segmenter(Reader(encoder, device), stored_treebanks(weights))
    try:
        segmenter.load_state_dict(weights)
    except RuntimeError:
        raise ModelError(f"{path}: the weights do not fit the encoder {encoder}") from None
    return segmenter.to(device).eval()
