"""Carry named entities across from the shipped teacher to a treebank that has none."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path

from pydfs._io.output import open_atomically
from pydfs._teacher import folder as storage
from pydfs._teacher import inference, shipped
from pydfs._teacher.devices import choose_device
from pydfs._train.distill.adaptation import treebanks_of_language
from pydfs._train.examples import Example, spread_words
from pydfs._train.options import TrainOptions

_WORDS = 50_000
_log = logging.getLogger("pydfs")


def with_teachers_entities(
    gold: Sequence[Example], options: TrainOptions, cache: Path
) -> list[Example]:
    """Give some sentences the teacher's entities, so that adapting it does not make it forget them.

    A treebank that has any entities of its own is returned as it is.
    """
    if any(example.entities for example in gold):
        return list(gold)
    source = shipped.find()
    chosen = spread_words(gold, _WORDS)
    forms = [[word.form for word in example.words] for example in chosen]
    content = json.dumps([forms, options.language]).encode()
    name = hashlib.sha256(storage.weights_digest(source) + content).hexdigest()[:16]
    if not (path := cache / f"entities-{name}.json").exists():
        _log.info("the teacher marks the named entities of %d sentences", len(chosen))
        network = storage.load_adapted(source, choose_device(options.device))
        for treebank in treebanks_of_language(network.outputs.treebanks, options.language)[:1]:
            network.use(treebank)
        predictions = inference.predict(network, [example.words for example in chosen])
        cache.mkdir(parents=True, exist_ok=True)
        with open_atomically(path) as file:
            file.write(json.dumps([found.entities or None for found in predictions]).encode())
    tags = dict(zip(map(id, chosen), json.loads(path.read_bytes()), strict=True))
    return [example._replace(entities=tags.get(id(example))) for example in gold]
