"""The values that a model can give each column of a sentence."""

from typing import NamedTuple


class Tagsets(NamedTuple):
    """A column's tagset is None if the column may have come from the input, with any values."""

    deprel: frozenset[str] | None = None
    deps: frozenset[str] | None = None
    upos: frozenset[str] | None = None
    xpos: frozenset[str] | None = None
    feats: frozenset[str] | None = None  # single features, such as "Case=Nom"
    ner: frozenset[str] | None = None  # entity types and "O"; empty if no recognizer ran
    enhanced: bool = False  # The parser also gave the enhanced graph, which searches then follow.
    of_any_shipped_model: bool = False  # The sets above are only a start; see `widenings`.

    @property
    def lacks_entities(self) -> bool:
        return self.ner == frozenset()


UNKNOWN = Tagsets()
WITHOUT_ENTITIES = Tagsets(ner=frozenset())
