"""The table [tokenizer] of a language file. docs/tokenizer.md describes its keys."""

import dataclasses
import unicodedata


@dataclasses.dataclass(frozen=True)
class Clitics:
    """One pattern of pronouns after a verb. Each string is a list with spaces between its items."""

    pronouns: tuple[str, ...]  # One pronoun from each list, in this order.
    separator: str = ""  # What is written before each pronoun, and before a suffix.
    suffixes: str = ""  # If given, one of these endings of the verb comes after the pronouns.
    # If given, the verb is written with one of the keys in place of the ending that is its value.
    stems: dict[str, str] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.pronouns or not all(map(str.split, self.pronouns)):
            raise ValueError("tokenizer.clitics.pronouns has an empty list")
        if self.separator not in ("", "-"):
            raise ValueError(f'tokenizer.clitics.separator is {self.separator!r}; choose "" or "-"')
        if min(len(self.separator + one) for one in self.pronouns[-1].split()) < 2:
            raise ValueError("tokenizer.clitics.pronouns has one letter with no separator")
        if any(character.isspace() for character in "".join([*self.stems, *self.stems.values()])):
            raise ValueError("tokenizer.clitics.stems has a space")


@dataclasses.dataclass(frozen=True)
class AmbiguousToken:
    """Words and phrases that stand in the same places as a token does, and are never in doubt."""

    like_one_word: tuple[str, ...]
    like_contraction: tuple[str, ...]


@dataclasses.dataclass(frozen=True)
class TokenizerRules:
    # Each of these maps a character to what every stage reads in its place.
    variants: dict[str, str] = dataclasses.field(default_factory=dict)
    script: dict[str, str] = dataclasses.field(default_factory=dict)  # Lemmas keep the original.
    # Lists with spaces between their items. An item of several parts is written without spaces.
    titles: str = ""
    abbreviations: str = ""
    before_numbers: str = ""
    sentence_endings: str = ""  # Of words, after which a sentence may end with no space.
    contractions: str = ""  # Each item is written as in "du=de+le".
    ambiguous: dict[str, AmbiguousToken] = dataclasses.field(default_factory=dict)
    clitics: tuple[Clitics, ...] = ()
    # Each maps an ending of verb forms to a list of its spellings before a clitic.
    hosts: dict[str, str] = dataclasses.field(default_factory=dict)
    common_hosts: dict[str, str] = dataclasses.field(default_factory=dict)
    accented_hosts: dict[str, str] = dataclasses.field(default_factory=dict)
    inflections: str = ""  # Verb endings that look like clitics.

    def contraction_words(self) -> dict[str, list[str]]:
        pairs = (item.partition("=") for item in self.contractions.split())
        return {token: words.split("+") for token, _, words in pairs}

    def __post_init__(self) -> None:
        for name, table in (("variants", self.variants), ("script", self.script)):
            for key, value in table.items():
                if len(key) != 1 or key.isascii() or key != key.lower():
                    raise ValueError(
                        f"tokenizer.{name} has the key {key!r}; "
                        "each must be one lower-case character outside ASCII"
                    )
                if len(value) > 2 or any(unicodedata.category(c)[0] in "CZ" for c in value):
                    raise ValueError(
                        f"tokenizer.{name} has the value {value!r}; "
                        "each must be at most two printable characters"
                    )
        contractions = self.contraction_words()
        for token, words in contractions.items():
            if not token.islower() or len(words) < 2 or not all(words):
                raise ValueError(
                    f"tokenizer.contractions has a wrong item for {token!r}; "
                    'each must be a lower-case token and its words, as in "du=de+le"'
                )
        if unknown := self.ambiguous.keys() - contractions:
            raise ValueError(f"tokenizer.ambiguous has {min(unknown)!r}, but contractions lacks it")
        if self.clitics and not (self.hosts or self.common_hosts):
            raise ValueError("tokenizer.clitics needs hosts or common_hosts")
