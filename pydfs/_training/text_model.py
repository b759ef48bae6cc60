"""Train all that a model needs besides its tagger and parser: tokens, sentences and lemmas."""

from collections.abc import Sequence

from pydfs import _core
from pydfs._io.input import StrPath
from pydfs._templates import format_groups, load_groups
from pydfs._training.classes import no_classes
from pydfs._training.data import read_treebank
from pydfs._training.front_end import train_tokenizer
from pydfs._training.job import Job
from pydfs._training.progress import Progress


def train_text_model(
    files: Sequence[StrPath],
    *,
    raw_text: Sequence[StrPath] = (),
    lexicon: Sequence[StrPath] = (),
    model_labelled: Sequence[StrPath] = (),
    templates: StrPath = "default",
    seed: int = 0,
    encoding: str | None = None,
) -> _core.Archive:
    """The arrays that `TokenizerModel` and `LemmaModel` read."""
    treebank = read_treebank(files, None, False, encoding)
    job = Job(treebank, seed, Progress(1))
    tokenizer = train_tokenizer(job, format_groups(load_groups(templates, 1)), no_classes())
    return tokenizer | _core.train_lemmas(treebank.sample(treebank.train))
