"""Words, and stretches of them."""

from typing import NamedTuple


class Word(NamedTuple):
    """One syntactic word. A column that is ``_`` is None, except for ``form``."""

    id: int
    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: str | None
    head: int | None
    deprel: str | None
    deps: str | None
    misc: str | None
    # Where its token lies in the raw text, in code points; None if it came as a token.
    start_char: int | None = None
    end_char: int | None = None

    @property
    def confidence(self) -> float | None:
        """The probability that the head is right, if the parser was asked for it."""
        value = misc_value(self.misc, "Confidence")
        return None if value is None else float(value)

    @property
    def label_confidence(self) -> float | None:
        """The same for the label, given the head; None if the label was given."""
        value = misc_value(self.misc, "ConfidenceLabel")
        return None if value is None else float(value)

    @property
    def tag_confidence(self) -> float | None:
        """The same for UPOS, or for XPOS in a model that has no UPOS; None if it was given."""
        value = misc_value(self.misc, "ConfidenceTag")
        return None if value is None else float(value)


def misc_value(misc: str | None, key: str) -> str | None:
    items = (item.partition("=") for item in (misc or "").split("|"))
    return next((value for name, _, value in items if name == key), None)


class Span(NamedTuple):
    """Some words in a row, such as a noun chunk or a name."""

    text: str
    label: str
    words: tuple[Word, ...]
    # In the raw text, in code points; None if the words came as tokens.
    start_char: int | None
    end_char: int | None
