"""The fully fine-tuned encoder of teachers in format 1, which can be run but not trained."""

import itertools

import torch
from torch import nn

from pydfs._teacher.batch import Batch
from pydfs._teacher.pretrained import open_encoder, vector_width
from pydfs._teacher.subwords import Subwords
from pydfs._teacher.vocabulary import UNKNOWN, Vocabulary, word_shape


class FineTunedEncoder(nn.Module):
    """Represents a word by its first subword, at the last layer and two thirds of the way up."""

    def __init__(self, name: str, vocabulary: Vocabulary, device: torch.device) -> None:
        super().__init__()
        tokenizer, whole = open_encoder(name, False, device)
        self.model = whole.get_encoder() if whole.config.is_encoder_decoder else whole
        self.width = 2 * vector_width(name, self.model)
        self.subwords = Subwords(name, tokenizer, whole.config)
        width = self.model.get_input_embeddings().embedding_dim
        self.shapes = nn.Embedding(len(vocabulary.counts["shape"]) + 1, width)

    def forward(self, batch: Batch) -> torch.Tensor:
        shape_ids, subwords = batch.vocabulary.input_ids["shape"], self.subwords
        pieces = [[subwords.split(word.form) for word in words] for words in batch.sentences]
        rows = subwords.lay_out([list(itertools.chain(*words)) for words in pieces])
        shapes = [
            [
                shape_ids.get(word_shape(word.form), UNKNOWN)
                for word in words
                for _ in subwords.split(word.form)
            ]
            for words in batch.sentences
        ]
        before, after = ([UNKNOWN] * len(marks) for marks in (subwords.before, subwords.after))
        shape_rows = [
            before + shapes[number][start : start + subwords.window] + after
            for number, start in zip(rows.sentences, rows.starts, strict=True)
        ]
        ids = batch.pad(rows.subwords, -1)
        inputs = self.model.get_input_embeddings()(ids.clamp(min=0))
        layers = self.model(
            inputs_embeds=inputs + self.shapes(batch.pad(shape_rows)),
            attention_mask=(ids >= 0).long(),
            output_hidden_states=True,
        ).hidden_states
        states = torch.cat([layers[2 * (len(layers) - 1) // 3], layers[-1]], -1)
        firsts = [
            [places[at] for at in itertools.accumulate(map(len, words[:-1]), initial=0)]
            for words, places in zip(pieces, rows.places, strict=True)
        ]
        return nn.functional.embedding(batch.pad(firsts), states.flatten(0, 1))
