"""List the shipped models."""

from typing import Any

from pydfs._models.identity import shipped_id
from pydfs._models.registry import SCORES, language_name, load_shipped, shipped_codes, shipped_path


def languages() -> dict[str, dict[str, Any]]:
    """Describe the shipped models, by the language code that `load` takes.

    Each entry has the keys ``code``, ``name``, ``id``, ``bytes``, ``licence``, ``credit``,
    ``notes``, ``entities``, ``gold_words``, ``held_out`` and ``test``. The last two are the
    accuracy on the dev sentences from gold tokens, and on the test file from raw text. The
    latter's ``lemmas`` is None for a model that has none.
    """
    import json  # Parsing needs neither of these, and starts sooner.

    from pydfs._models.card import read_card

    found, scores = {}, json.loads(SCORES.read_bytes())
    for code in shipped_codes():
        model = load_shipped(code)
        card = read_card(model).to_dict()
        found[code] = {
            "code": code,
            "name": language_name(code),
            "id": shipped_id(code),
            "bytes": shipped_path(code).stat().st_size,
            **{key: card[key] for key in ("licence", "credit", "notes", "held_out")},
            "entities": "entities" in model.sections(),
            "gold_words": card["words"],
            "test": scores.get(shipped_id(code)),
        }
    return found
