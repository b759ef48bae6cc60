"""Compile a neural teacher into the fast parser, through the text that it labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from pydfs._base.errors import InputError
from pydfs._io.input import StrPath, source_name
from pydfs._models.templates import format_groups, load_groups
from pydfs._neural import folder
from pydfs._neural.labelling import Tagger, label_text
from pydfs._parse.parser import Parser
from pydfs._student.recipe import train_dense
from pydfs._training.data import read_treebank
from pydfs._training.job import Job
from pydfs._training.progress import Progress
from pydfs._training.raw_text import read_raw_text
from pydfs._training.recipe import train
from pydfs._training.selection import choose_sentences
from pydfs._training.text_model import TextModel

_QUICK = {"scorer": "sparse", "entities": None, "passes": None}


def compile_teacher(
    files: Sequence[StrPath],
    teacher: Path,
    words: int,
    cache: Path,
    device: torch.device,
    settings: dict[str, Any],
) -> Parser:
    """``settings`` are the keywords of `train`."""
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
        return train(files, **settings | changes)

    def make_tagger() -> Tagger:
        return train_with(raw_text=None, model_labelled=None, **_QUICK).parse_all

    labelled = label_text(raw, chosen, teacher, make_tagger, cache, device)
    settings = settings | {"model_labelled": [*(settings["model_labelled"] or ()), labelled]}
    if settings["scorer"] == "dense":
        return train_dense(files, settings, work=cache)
    return train_with()
