"""A model card: what training recorded about a model's data, licence and accuracy.

The card is stored in the model as a JSON object, and `Parser.info` returns its keys.
"""

import dataclasses
import itertools
import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydfs import _core
from pydfs._base.errors import ModelError
from pydfs._models.prose_card import structure_prose


@dataclasses.dataclass(frozen=True)
class Credit:
    """One source that a model was made from."""

    role: str  # What the source was used for, such as "Treebanks" or "Raw text".
    source: str
    licence: str | None = None
    makers: str | None = None
    note: str | None = None  # Anything that is uncertain about the licence.

    def __str__(self) -> str:
        text = f"{self.source} ({self.licence})" if self.licence else self.source
        return f"{text}, by {self.makers}" if self.makers else text


@dataclasses.dataclass(frozen=True, kw_only=True)
class ModelCard:
    """File names are recorded without their folders."""

    trained_on: Sequence[str] = ()
    sentences: int = 0
    words: int = 0
    raw_text: Sequence[str] = ()
    model_labelled: Sequence[str] = ()
    model_labelled_words: int = 0
    lexicon: Sequence[str] = ()
    entities_unchecked: bool = False  # All the named entities that it learned were model-labelled.
    learner: str | None = None
    imitation: str | None = None
    seed: int = 0
    # The number of held-out words, and the accuracy on them.
    held_out: Mapping[str, float] = dataclasses.field(default_factory=dict)
    # For each selection, the accuracy and cost at each value of `max_loss`.
    calibration: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    # Free text, from the options of `pydfs.train`.
    credit: str | None = None
    notes: str | None = None

    # A model that was built from a language file has these in place of free text.
    licence: str | None = None
    credits: Sequence[Credit] = ()
    licence_notes: str | None = None
    weak_spots: str | None = None
    test_las: float | None = None  # From raw text, on the treebank's test file.
    published_las: Mapping[str, float] = dataclasses.field(default_factory=dict)

    def to_json(self) -> bytes:
        return json.dumps(dataclasses.asdict(self)).encode()

    def to_dict(self) -> dict[str, Any]:
        """Return JSON values, in which `credit` and `notes` are text for either kind of card."""
        values: dict[str, Any] = json.loads(self.to_json())
        return values | {"credit": self.credit_text(), "notes": self.notes_text()}

    def credits_by_role(self) -> dict[str, list[Credit]]:
        roles: dict[str, list[Credit]] = {}
        for credit in self.credits:
            roles.setdefault(credit.role, []).append(credit)
        return roles

    def all_licence_notes(self) -> list[str]:
        notes = itertools.chain([self.licence_notes], (credit.note for credit in self.credits))
        return list(dict.fromkeys(filter(None, notes)))

    def credit_text(self) -> str | None:
        """The licence and every source as one paragraph, for use as an attribution."""
        if self.credit or not self.credits:
            return self.credit
        roles = self.credits_by_role().items()
        sentences = (f"{role}: {'; '.join(map(str, credits))}." for role, credits in roles)
        return " ".join([f"Licence: {self.licence}.", *sentences])

    def notes_text(self) -> str | None:
        parts = filter(None, [self.weak_spots, *self.all_licence_notes()])
        return self.notes or " ".join(parts) or None


def inherited_credits(card: ModelCard) -> list[Credit]:
    """Return the credits that a model owes for starting from the weights of this card's model."""
    return [
        dataclasses.replace(one, role="First weights") if one.role == "Treebanks" else one
        for one in card.credits
    ]


def read_card(model: _core.Archive) -> ModelCard:
    """Keys that this release does not know are ignored, so that later ones can add some."""
    known = {field.name for field in dataclasses.fields(ModelCard)}
    credit_keys = [field.name for field in dataclasses.fields(Credit)]
    try:
        stored = json.loads(model.text("card"))
        values = {key: value for key, value in stored.items() if key in known}
        if not values.get("credits"):
            values |= structure_prose(values.get("credit") or "", values.get("notes") or "")
        values["credits"] = tuple(
            Credit(*map(credit.get, credit_keys)) for credit in values.get("credits", ())
        )
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise ModelError("damaged model: its card cannot be read") from None
    return ModelCard(**values)
