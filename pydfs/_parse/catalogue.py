"""List the shipped models."""

from typing import Any

from pydfs._models.identity import model_id
from pydfs._models.registry import language_name, shipped_codes, shipped_path
from pydfs._parse.parser import load


def languages() -> dict[str, dict[str, Any]]:
    """Describe the shipped models, by the language code that `load` takes.

    Each entry has the keys ``code``, ``name``, ``id``, ``bytes``, ``licence``, ``credit``,
    ``notes`` and ``held_out``, which is the accuracy on sentences that were not trained on.
    """
    from pydfs._models.card import read_card  # Parsing never reads a card, and starts sooner.

    found = {}
    for code in shipped_codes():
        model = load(shipped_path(code))._archive
        card = read_card(model).to_dict()
        found[code] = {
            "code": code,
            "name": language_name(code),
            "id": model_id(model),
            "bytes": shipped_path(code).stat().st_size,
            **{key: card[key] for key in ("licence", "credit", "notes", "held_out")},
        }
    return found
