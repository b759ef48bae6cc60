"""Words, and the triples and spans that are made of them."""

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
    # The offsets of its token in the raw text, in code points. They are None for tokenized input.
    start_char: int | None = None
    end_char: int | None = None

    @property
    def confidence(self) -> float | None:
        """The probability that the head is right, if the parser was asked for it."""
        value = misc_value(self.misc, "Confidence")
        return None if value is None else float(value)

    @property
    def label_confidence(self) -> float | None:
        """The probability that the label is right, given the head. None for a given label."""
        value = misc_value(self.misc, "ConfidenceLabel")
        return None if value is None else float(value)

    @property
    def tag_confidence(self) -> float | None:
        """The probability that UPOS (or XPOS, without UPOS) is right. None for a given tag."""
        value = misc_value(self.misc, "ConfidenceTag")
        return None if value is None else float(value)


def misc_value(misc: str | None, key: str) -> str | None:
    items = (item.partition("=") for item in (misc or "").split("|"))
    return next((value for name, _, value in items if name == key), None)


class Triple(NamedTuple):
    """A predicate with one subject and one object. The subject is the agent, whatever the voice."""

    subject: Word | None
    predicate: Word
    object: Word | None
    negated: bool
    passive: bool
    particle: Word | None  # such as "up" in "gave up"
    subject_text: str  # The whole phrase, or empty if there is no such word.
    predicate_text: str
    object_text: str


class Span(NamedTuple):
    """Consecutive words of a sentence, such as a noun chunk or a named entity."""

    text: str
    label: str
    words: tuple[Word, ...]
    # Its offsets in the raw text, in code points. They are None for tokenized input.
    start_char: int | None
    end_char: int | None


# Pickles use the public names. The body of a NamedTuple may hold only its fields and methods.
Word.__module__ = Triple.__module__ = Span.__module__ = "pydfs"
