"""What a model inherits from the one that `--init` names, besides its weights."""

import collections
import dataclasses
import itertools
import logging

from pydfs import _core
from pydfs._base.errors import InputError, ModelError
from pydfs._base.sentence import Sentence, sentence_from_columns, with_words
from pydfs._eval.scores import evaluate
from pydfs._models.archives import as_archive, stored_lines, stored_tags
from pydfs._models.card import Credit, ModelCard, inherited_credits, read_card
from pydfs._parse.parser import Parser, load
from pydfs._teacher.vocabulary import Vocabulary, coarse_tag
from pydfs._train.options import TrainOptions
from pydfs._train.text.model import train_text_model

# This many of each coarse tag's first tags count as frequent, and so keep weights of their own.
_FREQUENT_TAGS, _FREQUENT_COUNT = 64, 10**9
_WORDS_TO_CHOOSE_TREES = 50_000
_log = logging.getLogger("pydfs")


@dataclasses.dataclass(frozen=True)
class InitialModel:
    archive: _core.Archive
    # A model of the same language is fine-tuned. One of another only gives its weights.
    is_fine_tuned: bool

    @classmethod
    def of(cls, options: TrainOptions) -> "InitialModel | None":
        if options.init is None:
            return None
        archive = load(options.init)._archive
        if "dense.shape" not in archive:
            raise ModelError(f"{options.init}: only a dense model can be trained further")
        language = archive.language.decode()
        is_fine_tuned = not language or options.language in (None, language)
        if is_fine_tuned and options.lexicon:
            raise InputError(
                f"{options.init}: a fine-tuned model keeps its lemmatizer; "
                "give the lexicon when you parse"
            )
        return cls(archive, is_fine_tuned)

    def extend(self, vocabulary: Vocabulary) -> Vocabulary:
        """Add this model's tags, labels and entity types, which a small treebank may lack."""
        counts = collections.Counter(vocabulary.counts["tag"])
        for _, tags in itertools.groupby(stored_tags(self.archive), coarse_tag):
            for rank, tag in enumerate(tags):
                text = "\t".join(column or "_" for column in tag)
                counts[text] += _FREQUENT_COUNT if rank < _FREQUENT_TAGS else 1
        labels = stored_lines(self.archive, "labels")
        roots, others = set(vocabulary.root_labels), set(vocabulary.other_labels)
        for label, side in zip(labels, self.archive.text("labels.sides"), strict=True):
            if side & 1:
                others.add(label)
            if side & 2:
                roots.add(label)
        entities = [*vocabulary.entities, *stored_lines(self.archive, "entities.tags")]
        return Vocabulary.from_counts(vocabulary.counts | {"tag": counts}, roots, others, entities)

    def trees(self, gold: list[Sentence]) -> str:
        """A small treebank holds out too little to choose a kind of tree, and keeps this one's."""
        if sum(map(len, gold)) >= _WORDS_TO_CHOOSE_TREES:
            return "auto"
        return "projective" if self.archive.text("style")[0] else "non-projective"

    def report_gain(self, model: _core.Archive, held_out: list[Sentence]) -> None:
        """Log both models' LAS from gold tokens, on sentences that the new one has not seen."""
        words = [sentence_from_columns([word.form for word in gold]) for gold in held_out]
        before, after = (
            evaluate(held_out, Parser(archive, "none").parse_all(words, threads=1)).las
            for archive in (self.archive, model)
        )
        message = "LAS on %d held-out sentences: %.1f before fine-tuning, and %.1f after"
        _log.info(message, len(held_out), before, after)

    def credit(self, card: ModelCard) -> ModelCard:
        """Carry this model's licence and credits over, since its terms apply to the new one."""
        own = read_card(self.archive)
        if not own.credits:
            credit = " ".join(filter(None, [card.credit, own.credit]))
            return dataclasses.replace(card, credit=credit or None)
        added = [Credit("Further training", card.credit)] if card.credit else []
        return dataclasses.replace(
            card,
            credit=None,
            credits=[*added, *inherited_credits(own)],
            licence=own.licence,
            licence_notes=own.licence_notes,
        )


def make_text_model(options: TrainOptions) -> _core.Archive:
    """Train a tokenizer and a lemmatizer, or keep those of a model that is being fine-tuned."""
    initial = InitialModel.of(options)
    if initial and initial.is_fine_tuned:  # The new network replaces the other sections left.
        return initial.archive.without("dense").without("morphology").without("entities")
    return as_archive(options.validator_rules.arrays()) | train_text_model(
        options.files,
        raw_text=options.raw_text,
        lexicon=options.lexicon,
        model_labelled=options.model_labelled,
        segmented_text=options.segmented_text,
        rules=options.tokenizer_rules,
        templates=options.templates,
        seed=options.seed,
        encoding=options.encoding,
    )


def complete_tags(sentences: list[Sentence], options: TrainOptions) -> list[Sentence]:
    """Let the initial model fill any tag column that the treebank lacks, so that it keeps it."""
    lacking = [
        column
        for column in ("upos", "xpos", "feats")
        if not any(getattr(word, column) for sentence in sentences for word in sentence)
    ]
    parsed = load(options.init).parse_all(sentences, threads=1)
    completed = []
    for gold, found in zip(sentences, parsed, strict=True):
        filled = ({column: getattr(word, column) for column in lacking} for word in found)
        words = (word._replace(**tags) for word, tags in zip(gold, filled, strict=True))
        completed.append(with_words(gold, words))
    return completed
