"""List the shipped models."""

import re
from typing import Any

from pydfs._models.info import read_card
from pydfs._models.registry import NAMES, shipped_codes, shipped_path
from pydfs._parse.parser import load


def languages() -> dict[str, dict[str, Any]]:
    """The shipped models, by the code that `load` takes.

    Each has ``code``, ``name``, ``bytes``, ``licence``, ``credit``, ``notes``, and ``held_out``
    with its figures on sentences that it did not learn from.
    """
    found = {}
    for code in shipped_codes():
        card = read_card(load(shipped_path(code))._archive)
        licence = re.match(r"Licence: (.*?)\.( |$)", card.get("credit") or "")
        found[code] = {
            "code": code,
            "name": NAMES[code],
            "bytes": shipped_path(code).stat().st_size,
            "licence": licence and licence[1],
            **{key: card.get(key) for key in ("credit", "notes", "held_out")},
        }
    return found
