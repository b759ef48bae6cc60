"""The table [validator] of a language file: what Universal Dependencies allows in the language."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class ValidatorRules:
    # Each string is a list with spaces between its items, in which `_` stands for a space.
    auxiliaries: str = ""  # The lemmas that AUX may have. If there are none, it may have any.
    copulas: str = ""  # The lemmas that a word with the relation cop may have.
    # Other spellings of auxiliaries, such as an older treebank's, each with the registered lemma.
    respellings: dict[str, str] = dataclasses.field(default_factory=dict)
    # For each UPOS, features that the treebank gives it and that the validator rejects.
    obsolete_features: dict[str, str] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        for spelling, lemma in self.respellings.items():
            if lemma not in _items(self.auxiliaries) or spelling.split() != [spelling.lower()]:
                raise ValueError(
                    f"validator.respellings has {spelling!r} = {lemma!r}; "
                    "each key must be a lower-case word, and each value one of the auxiliaries"
                )
        if bool(self.auxiliaries.split()) != bool(self.copulas.split()):
            raise ValueError("validator needs both auxiliaries and copulas, or neither")

    def spellings(self) -> dict[str, str]:
        """Return the registered lemma for each spelling of an auxiliary's."""
        return {lemma.lower(): lemma for lemma in _items(self.auxiliaries)} | self.respellings

    def arrays(self) -> dict[str, bytes]:
        """Return a model's section `auxiliaries`."""
        spellings = self.spellings()
        if not spellings:
            return {}
        return {
            "auxiliaries.lemmas": "".join(f"{a}\t{b}\n" for a, b in spellings.items()).encode(),
            "auxiliaries.copulas": "".join(f"{one}\n" for one in _items(self.copulas)).encode(),
        }

    def current_feats(self, upos: str | None, feats: str | None) -> str | None:
        obsolete = self.obsolete_features.get(upos or "", "").split()
        return "|".join(item for item in (feats or "").split("|") if item not in obsolete) or None


def _items(lemmas: str) -> list[str]:
    return [lemma.replace("_", " ") for lemma in lemmas.split()]
