"""The settings of a parser, and their choices."""

from typing import NamedTuple

from pydfs._io.lexicon import Entry

SELECTIONS = ("dynamic", "winners", "vine", "none")
LINES = ("auto", "wrap", "end", "sentence")
REFINEMENTS = ("doubtful", "all")
DEFAULT_MAX_LOSS = 0.2


class Settings(NamedTuple):
    """The keywords of `load`. Old pickles give them by position, so a new one goes at the end."""

    selection: str = "dynamic"
    max_loss: float = DEFAULT_MAX_LOSS
    confidence: bool = False
    keep_heads: bool = False
    retag: bool = False
    entities: bool = False
    lines: str = "auto"
    abbreviations: tuple[str, ...] = ()
    lexicon: tuple[Entry, ...] = ()
    enhanced: bool = False
    refine: str | None = None
    language_field: str | None = None
