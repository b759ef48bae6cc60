"""Read a model's tagsets."""

from pydfs import _core
from pydfs._base.tagsets import Tagsets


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
