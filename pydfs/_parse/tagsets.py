"""Read a model's tagsets."""

import functools
from collections.abc import Iterator

from pydfs import _core
from pydfs._base.tagsets import Tagsets
from pydfs._models.registry import load_shipped
from pydfs._parse.language_choice import default_codes

# What all shipped models share. A check that needs more opens them, through `widenings`.
ANY_SHIPPED = Tagsets(
    deprel=frozenset({"root"}),
    deps=frozenset(),
    upos=frozenset({"NOUN"}),
    xpos=frozenset(),
    feats=frozenset(),
    ner=frozenset({"O"}),
    of_any_shipped_model=True,
)


def read_tagsets(model: _core.Archive) -> Tagsets:
    def lines(name: str) -> list[str]:
        return model.text(name).decode(errors="replace").split("\n") if name in model else []

    tags = [line.split("\t") for line in lines("dense.tags") + lines("tagger.tags")]

    def column(index: int) -> frozenset[str]:
        return frozenset(tag[index] for tag in tags if len(tag) > index and tag[index])

    return Tagsets(
        deprel=frozenset(filter(None, lines("labels"))),
        deps=frozenset(),
        upos=column(0),
        xpos=column(1),
        feats=frozenset(feature for feats in column(2) for feature in feats.split("|")),
        ner=frozenset(tag[2:] or "O" for tag in lines("entities.tags")),
    )


@functools.cache
def shipped_tagsets(code: str) -> Tagsets:
    return read_tagsets(load_shipped(code))


def widenings(tagsets: Tagsets) -> Iterator[Tagsets]:
    """Yield the tagsets and then, if any model may be used, their union with each in turn."""
    yield tagsets
    for code in default_codes() if tagsets.of_any_shipped_model else ():
        more = shipped_tagsets(code)._asdict()
        more["xpos"] -= more["upos"]  # A few models copy UPOS there, which would hide a mistake.
        columns = ["deprel", "upos", "xpos", "feats", *([] if tagsets.lacks_entities else ["ner"])]
        known = {name: getattr(tagsets, name) for name in columns}
        tagsets = tagsets._replace(
            **{name: own | more[name] for name, own in known.items() if own is not None}
        )
        yield tagsets
