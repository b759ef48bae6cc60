"""Describe a model: its card, its id, and what its arrays show about it."""

from typing import Any

from pydfs import _core
from pydfs._models.card import read_card
from pydfs._models.identity import model_id
from pydfs._models.templates import of_kind, parse_groups


def describe(model: _core.Archive) -> dict[str, Any]:
    dense = "dense" in model.sections()
    names = [name for kind in _core.GROUP_KINDS if (name := f"templates.{kind}") in model]
    groups = parse_groups(b"".join(map(model.text, names)), "templates")
    tags = [line.split("\t") for line in _lines(model, "dense.tags" if dense else "tagger.tags")]
    entity_tags = _lines(model, "entities.tags") if "entities.tags" in model else []
    projective, single_root = model.text("style")
    return read_card(model).to_dict() | {
        "id": model_id(model),
        "format_version": model.version,
        "language": model.language.decode(errors="replace") or None,
        "scorer": "dense" if dense else "lexical" if "lexical" in model.sections() else "sparse",
        "layers": model.numbers("dense.widths") if dense else [],
        "entities": [tag.removeprefix("B-") for tag in entity_tags[1::2]],
        "order": 2 if of_kind(groups, "siblings") else 1,
        "trees": "projective" if projective else "non-projective",
        "single_root": bool(single_root),
        "tags": list(dict.fromkeys(filter(None, (tag[0] or "".join(tag[1:2]) for tag in tags)))),
        "labels": _lines(model, "labels"),
        "templates": sum(len(g.templates) for g in groups if g.kind in ("arcs", "siblings")),
        "groups": [{"kind": group.kind, "templates": group.templates} for group in groups],
        "instructions": _core.instructions(),
    }


def _lines(model: _core.Archive, name: str) -> list[str]:
    return [line for line in model.text(name).decode(errors="replace").split("\n") if line]
