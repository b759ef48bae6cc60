"""Refuse a search pattern that asks for a label or tag which the model never gives."""

import difflib
import functools
from collections.abc import Collection

from pydfs import _core
from pydfs._analysis.expressions import compile_expression
from pydfs._base.errors import InputError
from pydfs._base.tagsets import Tagsets
from pydfs._parse.tagsets import widenings

# An expression's text, whether that is a literal, and its position in the pattern.
Expression = tuple[str, bool, int]

_TITLES = {
    "deprel": "label",
    "deps": "enhanced dependency",
    "upos": "UPOS tag",
    "xpos": "XPOS tag",
    "feats": "feature",
    "ner": "entity type",
}
# These names come from Stanford Dependencies, UD version 1, spaCy's models and OntoNotes.
_OTHER_SCHEMES = {
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "cop",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "mwe": "fixed",
    "name": "flat",
    "neg": "advmod",
    "nn": "compound",
    "npadvmod": "obl",
    "nsubjpass": "nsubj:pass",
    "num": "nummod",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "case",
    "prt": "compound:prt",
    "rcmod": "acl:relcl",
    "relcl": "acl:relcl",
    "subj": "nsubj",
    "tmod": "obl",
    "CONJ": "CCONJ",
    "GPE": "LOC",
    "LOCATION": "LOC",
    "ORGANIZATION": "ORG",
    "PERSON": "PER",
}
_MAX_LISTED = 20


def tests_entities(query: _core.Query) -> bool:
    return any(
        column == "ner" or (column == "misc" and key is not None and key[0] == "NE")
        for column, key, _ in query.conditions
    )


@functools.lru_cache(maxsize=32)
def impossible_conditions(query: _core.Query, tagsets: Tagsets) -> dict[str, str]:
    """Return an error message for each column in which the pattern asks for the impossible."""
    for wider in widenings(tagsets):
        if not (messages := _impossible_for(query, wider)):
            break
    return messages


def _impossible_for(query: _core.Query, tagsets: Tagsets) -> dict[str, str]:
    messages: dict[str, str] = {}
    for column, key, value in query.conditions:
        tagset = tagsets._asdict().get(column)
        if tagset is None or (column == "ner" and tagsets.lacks_entities):
            continue
        if query.enhanced and (
            column == "deps" or (column == "deprel" and _may_be_enhanced(value, tagset))
        ):
            continue
        if column == "feats":
            cause = _check_feature(key, value, tagsets)
        else:
            cause = _check_tag(column, value, tagset, tagsets)
        if cause:
            messages.setdefault(column, f"pattern, character {value[2]}: {cause}")
    return messages


def check_tagsets(query: _core.Query, tagsets: Tagsets) -> None:
    for message in impossible_conditions(query, tagsets).values():
        raise InputError(message)


def _may_be_enhanced(label: Expression, basic_labels: Collection[str]) -> bool:
    """Any lemma can extend a label, so only the relation before it can be checked."""
    text, is_literal, _ = label
    if not is_literal:
        return ":" in text or bool(_matching(label, ["ref"]))
    return text == "ref" or (":" in text and text.partition(":")[0] in basic_labels)


def _check_tag(
    column: str, value: Expression, tagset: Collection[str], tagsets: Tagsets
) -> str | None:
    if _matching(value, tagset):
        return None
    advice = _in_other_column(value, tagsets) or _closest(value, tagset)
    return f"the model never gives the {_TITLES[column]} {_shown(value)}; {advice}"


def _check_feature(key: Expression | None, value: Expression, tagsets: Tagsets) -> str | None:
    features = [feature.partition("=")[::2] for feature in tagsets.feats or ()]
    if key is None:  # A literal cannot hold "=", so it never equals the whole column.
        return _check_tag("feats", value, (), tagsets) if value[1] else None
    all_names = {name for name, _ in features}
    names = _matching(key, all_names)
    if not names:
        return f"the model never gives the feature {_shown(key)}; {_closest(key, all_names)}"
    values = {one for name, one in features if name in names}
    if _matching(value, values):
        return None
    owner = key[0] if key[1] else "such a feature"
    return f"the model never gives {owner} the value {_shown(value)}; {_closest(value, values)}"


def _matching(expression: Expression, strings: Collection[str]) -> list[str]:
    listed = sorted(strings)
    matches = compile_expression(*expression)(listed)
    return [string for string, is_match in zip(listed, matches, strict=True) if is_match]


def _shown(expression: Expression) -> str:
    text, is_literal, _ = expression
    return repr(text) if is_literal else f"/{text}/"


def _in_other_column(value: Expression, tagsets: Tagsets) -> str | None:
    """Recognize a value that was only put in the wrong column, as in ``{pos:NOUN}``."""
    text, is_literal, _ = value
    if text == ".*":
        return None
    written = text if is_literal else f"/{text}/"
    for column in ("upos", "xpos", "ner"):
        if _matching(value, getattr(tagsets, column) or ()):
            return f"did you mean {{{column}:{written}}}?"
    features = (feature.partition("=") for feature in tagsets.feats or ())
    # A longer name, such as PartForm beside Tense, is mostly one language's own.
    names = sorted(sorted({name for name, _, one in features if one == text}), key=len)
    choices = " or ".join(f"{{{name}:{text}}}" for name in names)
    return f"did you mean {choices}?" if names else None


def _closest(expression: Expression, known: Collection[str]) -> str:
    text = expression[0]
    by_lower_case = {name.lower(): name for name in sorted(known)}
    translated = _OTHER_SCHEMES.get(text, text)
    guesses = [translated.lower(), translated.lower().partition(":")[0]]
    guesses += difflib.get_close_matches(text.lower(), by_lower_case, n=1, cutoff=0.7)
    for guess in guesses:
        if guess in by_lower_case:
            return f"did you mean {by_lower_case[guess]!r}?"
    if not known:
        return "it does not predict this column"
    listed = ", ".join(sorted(known)[:_MAX_LISTED])
    return f"it gives {listed}" + (" and others" if len(known) > _MAX_LISTED else "")
