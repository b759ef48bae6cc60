"""Train UDPipe 1 and spaCy briefly, which is enough to time them, and time their calls alone."""

import functools
import shutil
import time
from pathlib import Path
from typing import Any

from ufal import udpipe

import pydfs

_GREEDY, _DEFAULT_BEAM = "beam_search=1", ""
_SPACY_BATCH, _BRIEF = 32, 2000  # Both are numbers of sentences.


def prepare(folder: Path, train: Path, udpipe_parser: Path | None) -> None:
    """Leave the peers' models in the folder; those found there are used again."""
    sentences = list(pydfs.read_conllu(train))
    sentences = sentences[:: 1 + len(sentences) // _BRIEF]
    if udpipe_parser:
        shutil.copyfile(udpipe_parser, folder / "parser.udpipe")
    for name, options in {
        "parser.udpipe": ("none", "none", "iterations=1;structured_interval=0"),
        "tagger.udpipe": ("epochs=1", "iterations=1", "none"),
    }.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(_train_udpipe(sentences, *options))
    if not (folder / "spacy").exists():
        _train_spacy(sentences).to_disk(folder / "spacy")


def _udpipe_sentences(reader: Any, text: str) -> list[Any]:
    reader.setText(text)
    sentences = []
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    return sentences


def _train_udpipe(sentences: list[pydfs.Sentence], *options: str) -> bytes:
    data, error = udpipe.Sentences(), udpipe.ProcessingError()
    text = "".join(sentence.to_conllu() for sentence in sentences)
    for sentence in _udpipe_sentences(udpipe.InputFormat.newConlluInputFormat(), text):
        data.append(sentence)
    model = udpipe.Trainer.train("morphodita_parsito", data, udpipe.Sentences(), *options, error)
    if error.occurred():
        raise RuntimeError(f"UDPipe cannot train: {error.message}")
    return bytes(model)


def _import_spacy() -> Any:
    import spacy.cli
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))  # About twice as fast as its default.
    return spacy


def _train_spacy(sentences: list[pydfs.Sentence]) -> Any:
    spacy = _import_spacy()
    config = spacy.cli.init_config(lang="en", pipeline=["tagger", "parser"], optimize="efficiency")
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    examples = []
    for sentence in sentences:
        gold = {
            "tags": [word.xpos or word.upos for word in sentence],
            "heads": [(word.head or word.id) - 1 for word in sentence],
            "deps": [word.deprel if word.head else "ROOT" for word in sentence],
        }
        words = spacy.tokens.Doc(nlp.vocab, [word.form for word in sentence])
        examples.append(spacy.training.Example.from_dict(words, gold))
    optimizer = nlp.initialize(lambda: examples)
    for batch in spacy.util.minibatch(examples, _SPACY_BATCH):
        nlp.update(batch, sgd=optimizer)
    return nlp


@functools.cache
def _load(path: Path) -> Any:
    model = _import_spacy().load(path) if path.is_dir() else udpipe.Model.load(str(path))
    if model is None:
        raise RuntimeError(f"{path}: not a UDPipe model")
    return model


def udpipe_seconds(folder: Path, source: Path, greedy: bool) -> float:
    """Parse calls for CoNLL-U; for text, those of the tokenizer and the tagger too."""
    parser, tagger = _load(folder / "parser.udpipe"), _load(folder / "tagger.udpipe")
    text = source.read_text("utf-8")
    if source.suffix == ".txt":
        start = time.process_time()
        sentences = _udpipe_sentences(tagger.newTokenizer(""), text)
        done = [tagger.tag(sentence, "") for sentence in sentences]
    else:
        sentences, done = _udpipe_sentences(udpipe.InputFormat.newConlluInputFormat(), text), []
        start = time.process_time()
    done += [parser.parse(s, _GREEDY if greedy else _DEFAULT_BEAM) for s in sentences]
    seconds = time.process_time() - start
    if not done or not all(done):
        raise RuntimeError(f"{source}: UDPipe could not parse it")
    return seconds


def spacy_seconds(folder: Path, source: Path) -> float:
    nlp, paragraphs = _load(folder / "spacy"), source.read_text("utf-8").split("\n\n")
    start = time.process_time()
    parsed = [doc.has_annotation("DEP") for doc in nlp.pipe(paragraphs, batch_size=64)]
    seconds = time.process_time() - start
    if not all(parsed):
        raise RuntimeError(f"{source}: spaCy could not parse it")
    return seconds


def spacy_rate(model: str, texts: list[str]) -> float:
    """Words a second, to read each one's form, lemma and head; the best of two repetitions."""
    nlp, rates = _import_spacy().load(model, exclude=["ner"]), []
    for _ in range(2):
        start = time.process_time()
        docs = nlp.pipe(texts, batch_size=64)
        words = [(token.text, token.lemma_, token.head.i) for doc in docs for token in doc]
        rates.append(len(words) / (time.process_time() - start))
    return max(rates)
