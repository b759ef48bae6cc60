"""Make a dense model from a treebank and from text that a teacher has labelled."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from pydfs import _core
from pydfs._base.sentence import Sentence
from pydfs._io.conllu import read_stream
from pydfs._io.input import StrPath
from pydfs._models.archives import as_archive
from pydfs._neural.parsing import choose_device
from pydfs._parse.parser import Parser
from pydfs._student.teaching import ModelLabelled, Plan, teach
from pydfs._student.word_vectors import count_forms
from pydfs._train.calibration.dense import tune_dense
from pydfs._train.job import Job
from pydfs._train.options import TREES, file_names, listed
from pydfs._train.progress import Progress
from pydfs._train.raw_text import read_raw_text, spread_evenly, untagged_rows
from pydfs._train.text.model import train_text_model
from pydfs._train.treebank import Treebank, assign_folds, read_sentences

_FOLDS = 12  # Without a dev file, one is held out.
_OWN_WORDS = 40_000


def train_dense(
    files: Sequence[StrPath], settings: Mapping[str, Any], work: Path | None = None
) -> Parser:
    """``settings`` are the keywords of `pydfs.train`."""
    lists = ("model_labelled", "raw_text", "lexicon", "entities")
    others = (
        "dev",
        "language",
        "trees",
        "imitation",
        "multiple_roots",
        "encoding",
        "credit",
        "notes",
    )
    keywords: dict[str, Any] = {name: listed(settings[name]) for name in lists}
    keywords |= {name: settings[name] for name in others}
    return compile_student(
        files,
        device=choose_device(settings["device"]),
        plan=Plan(settings["passes"], seed=settings["seed"]),
        work=work,
        **keywords,
    )


def compile_student(
    files: Sequence[StrPath],
    *,
    model_labelled: Sequence[StrPath],
    device: torch.device,
    dev: StrPath | None = None,
    trees_only: Sequence[StrPath] = (),
    raw_text: Sequence[StrPath] = (),
    lexicon: Sequence[StrPath] = (),
    entities: Sequence[StrPath] = (),
    language: str | None = None,
    plan: Plan | None = None,
    trees: str = "auto",
    imitation: str = "dagger",
    multiple_roots: bool = False,
    work: Path | None = None,
    encoding: str | None = None,
    credit: str | None = None,
    notes: str | None = None,
) -> Parser:
    """``work`` is a folder for checkpoints, and ``trees_only`` has gold files that the tokenizer
    must not learn from. The other keywords are as in `pydfs.train`."""
    plan = plan or Plan()
    gold, held_out = read_sentences([*files, *trees_only], dev, encoding, not multiple_roots)
    if not held_out:
        gold, held_out = _hold_out(gold)
    text_model = train_text_model(
        files,
        raw_text=raw_text,
        lexicon=lexicon,
        model_labelled=model_labelled,
        seed=plan.seed,
        encoding=encoding,
    )
    labelled = ModelLabelled(model_labelled, encoding)
    network = teach(
        gold,
        labelled,
        entities,
        plan,
        raw_counts=count_forms(text_model, raw_text if plan.encoder else (), encoding),
        single_root=not multiple_roots,
        device=device,
        work=work,
        encoding=encoding,
    )
    plenty = labelled.held_out or _own_parses(text_model | network, raw_text, encoding)
    job = Job(_tuning_data(held_out, plenty), plan.seed, Progress(1))
    model, figures = tune_dense(job, text_model | network, TREES[trees], imitation == "coaching")
    card = {
        "trained_on": file_names([*files, *trees_only]),
        "sentences": len(gold),
        "words": sum(map(len, gold)),
        "raw_text": file_names(raw_text),
        "model_labelled": file_names(model_labelled),
        "model_labelled_words": labelled.words,
        "lexicon": file_names(lexicon),
        "imitation": imitation,
        "seed": plan.seed,
        "credit": credit,
        "notes": notes,
        **figures,
    }
    extras = {"card": json.dumps(card).encode()}
    return Parser(
        model | as_archive(extras | ({"language": language.encode()} if language else {}))
    )


def _hold_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    folds = assign_folds(len(sentences), _FOLDS)
    kept = [sentence for sentence, fold in zip(sentences, folds, strict=True) if fold]
    return kept or sentences, [s for s, fold in zip(sentences, folds, strict=True) if not fold]


def _own_parses(
    model: _core.Archive, raw_text: Sequence[StrPath], encoding: str | None
) -> list[Sentence]:
    """With no teacher, the model's trees under no selection show what each shortcut changes."""
    if not raw_text:
        return []
    raw = read_raw_text(model, raw_text, encoding)
    rows = untagged_rows(raw, spread_evenly(raw.counts()[:, 0], _OWN_WORDS))
    sentences = read_stream(iter([rows, b""]).__next__, "<raw text>")
    return list(Parser(model, "none").parse_all(sentences, threads=1))


def _tuning_data(dev: Sequence[Sentence], model_labelled: Sequence[Sentence]) -> Treebank:
    corpus = _core.Corpus(False)
    nothing = corpus.counts()[:, 0]
    treebank = Treebank(corpus, nothing, nothing, nothing)
    treebank.dev, treebank.model_labelled = (
        treebank.add(
            iter(["".join(s.to_conllu() for s in part).encode(), b""]).__next__, "<held out>"
        )
        for part in (dev, model_labelled)
    )
    return treebank
