"""Convert the cards of models that pydfs 0.1 built from language recipes.

Those cards hold their credits, licence and test accuracy as two paragraphs in a fixed wording.
"""

import re
from typing import Any

_ROLES = (
    "Treebanks|For the teacher alone|First weights|Entities|Raw text|Lemmas|Encoder|Word vectors"
)
_CREDIT = r"Licence: (?P<licence>.*?)\. (?P<sources>Treebanks: .*)\."
_SOURCE = r"(?P<source>.*?)(?: \((?P<licence>.*)\)(?:, by (?P<makers>.*))?)?"
_FIRST_LICENCE_NOTE = (
    "It starts from the Dutch model|Sequoia is under|The Alpino repository|Most of the Wikipedia|"
    "The Tatoeba sentences|Europarl has no|The Swedish Parliament's|Official documents have"
)
_NOTES = (
    r"From raw text, its LAS on the treebank's test file is (?P<las>\d+\.\d)\. "
    r"Published figures, [^:]*: (?P<published>.*?)\. It (?:learned from|had no teacher)[^.]*\. "
    rf"(?:Weak spots: )?(?P<weak_spots>.*?) (?P<licence_notes>(?:{_FIRST_LICENCE_NOTE}).*)"
)


def structure_prose(credit: str, notes: str) -> dict[str, Any]:
    """Return the card's structured keys, or none if a user wrote the text."""
    values: dict[str, Any] = {}
    if found := re.fullmatch(_CREDIT, credit):
        values |= {"licence": found["licence"], "credits": _credits(found["sources"])}
    if found := re.fullmatch(_NOTES, notes):
        published = re.findall(r"(\d+\.\d) by (.*?)(?: and |$)", found["published"])
        values |= {
            "test_las": float(found["las"]),
            "published_las": {parser: float(las) for las, parser in published},
            "weak_spots": found["weak_spots"],
            "licence_notes": found["licence_notes"],
        }
    return values


def _credits(text: str) -> list[dict[str, Any]]:
    _, *parts = re.split(rf"(?:^|\. )({_ROLES}): ", text)
    credits = []
    for role, sources in zip(parts[::2], parts[1::2], strict=True):
        # A semicolon inside brackets belongs to a licence.
        for source in re.split(r"; (?![^()]*\))(?:before that, )?", sources):
            if found := re.fullmatch(_SOURCE, source):
                credits.append({"role": role, **found.groupdict()})
    return credits
