"""Compile a neural teacher into the fast parser, through the text that it labels."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from pydfs._base.errors import InputError
from pydfs._io.input import source_name
from pydfs._models.templates import format_groups, load_groups
from pydfs._neural import folder
from pydfs._neural.labelling import Tagger, label_text
from pydfs._parse.parser import Parser
from pydfs._student.recipe import train_dense
from pydfs._train.job import Job
from pydfs._train.options import TrainOptions
from pydfs._train.progress import Progress
from pydfs._train.raw_text import read_raw_text
from pydfs._train.text.model import TextModel
from pydfs._train.treebank import read_treebank
from pydfs._training.selection import choose_sentences

_QUICK = {"scorer": "sparse", "entities": (), "passes": None}


def compile_teacher(
    teacher: Path,
    words: int,
    cache: Path,
    device: torch.device,
    options: TrainOptions,
    train: Callable[[TrainOptions], Parser],
) -> Parser:
    files, settings = options.files, vars(options)
    folder.read_description(teacher)  # A wrong path should fail before the work.
    encoding, seed, raw_text = settings["encoding"], settings["seed"], settings["raw_text"]
    templates = format_groups(load_groups(settings["templates"], 1))
    treebank = read_treebank(files, settings["dev"], not settings["multiple_roots"], encoding)
    tokenizer = TextModel(Job(treebank, seed, Progress(1)), templates).tokenizer
    raw = read_raw_text(tokenizer, raw_text, encoding)
    chosen = choose_sentences(treebank, raw, words, seed)
    if not len(chosen):
        raise InputError(f"{source_name(raw_text[0])}:1: every sentence is too long to label")

    def train_with(**changes: Any) -> Parser:
        return train(dataclasses.replace(options, **changes))

    def make_tagger() -> Tagger:
        return train_with(raw_text=(), model_labelled=(), **_QUICK).parse_all

    labelled = label_text(raw, chosen, teacher, make_tagger, cache, device)
    options = dataclasses.replace(options, model_labelled=(*options.model_labelled, labelled))
    if options.scorer == "dense":
        return train_dense(files, vars(options), work=cache)
    return train(options)
