"""Choose one model for a whole treebank, for the commands that judge or show a model."""

from collections.abc import Sequence

import pydfs
from pydfs._io.input import source_name
from pydfs._parse.language_choice import FLAG

_SAMPLE_SENTENCES = 200


def for_sentences(
    parser: pydfs.Parser, sentences: Sequence[pydfs.Sentence], path: str
) -> pydfs.Parser:
    sample = sentences[:: len(sentences) // _SAMPLE_SENTENCES + 1]
    conllu = "\n" + "".join(sentence.to_conllu() for sentence in sample)
    return parser._for_input(conllu, "conllu", source_name(path), FLAG)
