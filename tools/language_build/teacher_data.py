"""Gather what the shipped teacher learns from, as tools/teacher.toml lists it."""

import dataclasses
import itertools
from collections.abc import Iterator
from pathlib import Path

from language_build import data as files
from pydfs import Sentence, read_conllu
from pydfs._models.card import Credit
from pydfs._models.languages import Treebank, language_codes, load_language
from pydfs._train.examples import merge_entities, read_entities
from pydfs._train.joint import Share

RECIPE = Path(__file__).parent.with_name("teacher.toml")
# A reference treebank with fewer training words also learns from most of its dev file.
_ENOUGH_WORDS, _HOLD_OUT = 50_000, 5
# After each epoch, this many held-out sentences are scored, in treebanks with such a budget.
_LOGGED_DEV_SENTENCES, _LOGGED_WORDS = 40, 90_000


@dataclasses.dataclass(frozen=True)
class TeacherRecipe:
    licence: str
    encoder: str
    epochs: int
    references: dict[str, int]
    others: dict[str, int] = dataclasses.field(default_factory=dict)
    entities: tuple[str, ...] = ()
    segmented: tuple[str, ...] = ()
    segmenter_epochs: int = 10
    alike: tuple[tuple[str, ...], ...] = ()
    treebanks: dict[str, Treebank] = dataclasses.field(default_factory=dict)
    credits: tuple[Credit, ...] = ()  # Every source other than the treebanks.

    @property
    def budgets(self) -> dict[str, int]:
        """The references come first, so the first treebank of a language is its reference."""
        return self.references | self.others

    def treebank(self, name: str) -> Treebank:
        return self.treebanks.get(name) or load_language(_code(name)).treebank(name)

    def all_credits(self) -> list[Credit]:
        return [*(self.treebank(name).credit("Treebanks") for name in self.budgets), *self.credits]


def _code(treebank: str) -> str:
    return treebank.partition("_")[0]


def read_shares(data: Path, recipe: TeacherRecipe) -> Iterator[tuple[str, Share]]:
    """No test sentence of a language is learned, nor any that its own model holds out."""

    def read(name: str, part: str) -> list[Sentence]:
        paths = (data / recipe.treebank(name).folder / name).glob(f"{part}.conllu*")
        return [sentence for path in itertools.islice(paths, 1) for sentence in read_conllu(path)]

    def group(name: str) -> str:
        return next((codes[0] for codes in recipe.alike if _code(name) in codes), _code(name))

    unseen: dict[str, set[str]] = {group(name): set() for name in recipe.budgets}
    for name in recipe.budgets:
        unseen[group(name)].update(map(files.key_of, read(name, "test")))
    for name, words in recipe.budgets.items():
        train, dev, held_out = read(name, "train"), read(name, "dev"), []
        if name in recipe.references and _code(name) in language_codes():
            held_out = files.split_gold(data, load_language(_code(name))).dev
        elif name in recipe.references:
            is_small = sum(map(len, train)) < _ENOUGH_WORDS
            held_out = files.hold_out(dev, _HOLD_OUT)[1] if is_small else dev
        keys = unseen[group(name)]
        keys.update(map(files.key_of, held_out))
        if not train + dev:
            files.find(data / recipe.treebank(name).folder / name / "train.conllu")
        kept = [sentence for sentence in train + dev if files.key_of(sentence) not in keys]
        entities = []
        if name in recipe.entities:
            entities = read_entities([files.find(data / "entities" / name / "train.iob2")], None)
        # Sentences that are only in the entity file could be held-out ones, and are left out.
        examples = merge_entities(kept, entities)[: len(kept)]
        sample = held_out[:: max(len(held_out) // _LOGGED_DEV_SENTENCES, 1)]
        yield (
            name,
            Share(examples, words, merge_entities(sample, ()) if words >= _LOGGED_WORDS else ()),
        )
