"""Give a model's network a newly trained tokenizer and lemmatizer."""

import dataclasses

from pydfs import InputError, Parser, _core, load
from pydfs._io.input import StrPath
from pydfs._models.archives import as_archive, stored_tags, with_card
from pydfs._models.card import read_card
from pydfs._models.languages import Language
from pydfs._train.distill.fine_tuning import make_text_model
from pydfs._train.options import TrainOptions, file_names

# All other sections of a dense model belong to its tokenizer and lemmatizer.
_KEPT_SECTIONS = {"dense", "morphology", "entities", "labels", "style", "language", "card"}
_KEPT_SECTIONS |= {"curve", "confidence", "winners"}


def graft(model: StrPath, language: Language, options: TrainOptions) -> Parser:
    archive = load(model)._archive
    if "dense.shape" not in archive or archive.language.decode() != language.code:
        raise InputError(f"{model}: not a dense model of the language {language.code}")
    card = dataclasses.replace(read_card(archive), lexicon=file_names(options.lexicon))
    tags = "".join(
        f"{upos}\t{xpos}\t{language.validator.current_feats(upos, feats) or ''}\n"
        for upos, xpos, feats in stored_tags(archive)
    )
    network = _network_of(archive) | as_archive({"dense.tags": tags.encode()})
    return Parser(with_card(network | make_text_model(options), card))


def _network_of(archive: _core.Archive) -> _core.Archive:
    for section in archive.sections() - _KEPT_SECTIONS:
        archive = archive.without(section)
    return archive
