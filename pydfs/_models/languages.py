"""Read the language files, languages/CODE.toml. docs/languages.md describes their keys."""

import dataclasses
import functools
import sys
import types
import typing
from pathlib import Path
from typing import Any, TypeVar

from pydfs._base.errors import InputError
from pydfs._models.card import Credit
from pydfs._models.tokenizer_rules import TokenizerRules
from pydfs._models.validator_rules import ValidatorRules

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Recipe = TypeVar("Recipe")
_PACKAGE = Path(__file__).parent.parent
# A wheel has the files beside the models, and a clone has them at its root.
_INSTALLED = _PACKAGE / "models" / "languages"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent / "languages"


@dataclasses.dataclass(frozen=True)
class Treebank:
    """A treebank of Universal Dependencies."""

    name: str  # The name of its repository without "UD_", such as "German-GSD".
    release: str
    makers: str
    licence: str
    folder: str = "ud"  # Its parent folder within the data folder.

    def credit(self, role: str) -> Credit:
        return Credit(role, f"UD {self.name} {self.release}", self.licence, self.makers or None)


@dataclasses.dataclass(frozen=True)
class DataRecipe:
    """What a model learns from. One file of a treebank is written "TREEBANK/PART"."""

    treebank: str  # Its dev file is held out, and its test file gives the card's accuracy.
    raw_text: str  # A glob pattern within the data folder, without a compression suffix.
    extra: tuple[str, ...] = ()  # More gold files, in this language or a close one.
    hold_out: int = 0  # If not 0, train on `divided` too, and hold out one part in this many.
    divided: str = "dev"
    xpos: bool = True  # False where the gold files use different XPOS tag sets.
    strip_lemmas: str = ""  # A regular expression for marks that gold lemmas should not have.
    former_copulas: str = ""  # Lemmas that the treebank has as copulas, and the validator rejects.
    # Affixes that people also type apart, though the treebank joins them with a non-joiner.
    loose_prefixes: str = ""
    loose_suffixes: str = ""
    entities: bool = False
    timing_words: int = 0  # This many words of raw text are set aside for speed benchmarks.
    lexicons: tuple[str, ...] = ()  # Paths within the data folder.
    script_conversion: str = ""  # One of OpenCC's, which adds to the tokenizer's `script`.


@dataclasses.dataclass(frozen=True)
class SegmenterRecipe:
    """What cuts text into words for the tokenizer to learn from, in a script without spaces."""

    name: str
    raw_text: str  # As in DataRecipe.
    credits: tuple[Credit, ...] = ()


@dataclasses.dataclass(frozen=True)
class LexiconRecipe:
    sources: tuple[str, ...] = ()  # Dictionaries and analysers, each written KIND or KIND:NAME.
    strip: str = ""  # A regular expression for what to remove from forms and lemmas.
    # Regular expressions, each with a replacement that gives another usual spelling of a form.
    spellings: dict[str, str] = dataclasses.field(default_factory=dict)
    # Regular expressions, each with replacements that give a lemma's preferred spelling, if listed.
    preferred_lemmas: dict[str, str] = dataclasses.field(default_factory=dict)
    # For each UPOS, lemmas with a list of their forms. They override the sources.
    words: dict[str, dict[str, str]] = dataclasses.field(default_factory=dict)
    # For each mood and tense, the endings of verbs.
    conjugation: dict[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)
    licence: str = ""  # Terms that a model with this lexicon has besides the language's own.
    credits: tuple[Credit, ...] = ()


@dataclasses.dataclass(frozen=True)
class StudentRecipe:
    start: str | None = None  # The language whose model gives the initial weights.
    embeddings: int = 40_000  # The size of the table of words and subwords.
    layers: tuple[int, ...] = ()  # The widths of the layers, if they are not the default ones.
    epochs: int = 9  # Epochs over the model-labelled text.
    gold_epochs: int = 25  # Epochs over the gold data, if there is no teacher.


@dataclasses.dataclass(frozen=True)
class CardText:
    weak_spots: str = ""
    licence_note: str = ""  # Explains any terms that the model inherits from its data.
    # Other parsers' published LAS on the test file, from raw text, by the parser's name.
    published_las: dict[str, float] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Language:
    code: str
    name: str
    licence: str  # The licence of the model.
    sample: str = ""  # One ordinary sentence, from which the language must be recognized.
    data: DataRecipe
    lexicon: LexiconRecipe = dataclasses.field(default_factory=LexiconRecipe)
    tokenizer: TokenizerRules = dataclasses.field(default_factory=TokenizerRules)
    segmenter: SegmenterRecipe | None = None
    validator: ValidatorRules = dataclasses.field(default_factory=ValidatorRules)
    student: StudentRecipe = StudentRecipe()
    # The lowest scores that the model may get on its test file, by the names in `pydfs.Scores`.
    floors: dict[str, float] = dataclasses.field(default_factory=dict)
    card: CardText = CardText()
    treebanks: dict[str, Treebank] = dataclasses.field(default_factory=dict)
    credits: tuple[Credit, ...] = ()  # Every source other than treebanks and initial weights.

    def treebank(self, part: str) -> Treebank:
        """Find "TREEBANK" or "TREEBANK/PART" in this language's file or in its own language's."""
        name = part.partition("/")[0]
        if name in self.treebanks:
            return self.treebanks[name]
        code = name.partition("_")[0]
        if code in language_codes() and name in load_language(code).treebanks:
            return load_language(code).treebanks[name]
        raise InputError(f"{self.code}.toml: no language file has a table [treebanks.{name}]")


def language_codes() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@functools.cache
def load_language(code: str) -> Language:
    return read_language(FOLDER / f"{code}.toml")


def read_language(path: Path) -> Language:
    """The name of the file gives the language's code."""
    return read_recipe(path, Language, code=path.stem)


def read_recipe(path: Path, kind: type[Recipe], **given: object) -> Recipe:
    """Read a TOML file into a dataclass, whose annotations say what each key must hold."""
    try:
        recipe: Recipe = _convert(tomllib.loads(path.read_text("utf-8")) | given, kind, "")
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return recipe


def _convert(value: Any, wanted: Any, key: str) -> Any:
    """Check a TOML value against a type annotation, and build a value of that type."""
    origin, arguments = typing.get_origin(wanted), typing.get_args(wanted)
    if origin in (types.UnionType, typing.Union):  # TOML has no null, so this is "T | None".
        return _convert(value, arguments[0], key)
    if origin is tuple:
        return tuple(_convert(item, arguments[0], key) for item in _checked(value, list, key))
    if origin is dict:
        items = _checked(value, dict, key).items()
        return {name: _convert(item, arguments[1], f"{key}.{name}") for name, item in items}
    if dataclasses.is_dataclass(wanted):
        return _convert_table(_checked(value, dict, key), wanted, f"{key}." if key else "")
    if wanted is float and type(value) is int:
        return float(value)
    return _checked(value, wanted, key)


def _convert_table(table: dict[str, Any], wanted: Any, prefix: str) -> Any:
    fields = {field.name: field for field in dataclasses.fields(wanted)}
    if unknown := table.keys() - fields:
        raise ValueError(f"unknown key {prefix}{min(unknown)}; the keys are {', '.join(fields)}")
    for name, field in fields.items():
        if name not in table and field.default is field.default_factory is dataclasses.MISSING:
            raise ValueError(f"the key {prefix}{name} is missing")
    return wanted(**{n: _convert(item, fields[n].type, prefix + n) for n, item in table.items()})


def _checked(value: Any, wanted: type, key: str) -> Any:
    if type(value) is not wanted:
        raise ValueError(f"{key} must be of type {wanted.__name__}, but is {value!r}")
    return value
