"""Find a recipe's files in the data folder, and decide what may be learned from."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from language_build.recipes import Recipe
from language_build.treebanks import TREEBANKS
from pydfs import InputError, Sentence, read_conllu
from pydfs._base.sentence import with_words
from pydfs._io.input import open_input
from pydfs._io.output import open_output

_RUN = 10  # Sentences held out together, since neighbours share their words.


def find(stem: Path) -> Path:
    """The file of this name, compressed or not."""
    for suffix in ("", ".gz", ".xz"):
        if (path := Path(f"{stem}{suffix}")).exists():
            return path
    raise InputError(f"{stem}: no such file, plain or compressed; see docs/languages.md")


def treebank_stem(data: Path, part: str) -> Path:
    known = TREEBANKS.get(part.partition("/")[0])
    return data / (known.folder if known else "ud") / f"{part}.conllu"


def entity_files(data: Path, recipe: Recipe, part: str) -> list[Path]:
    return [find(data / "entities" / recipe.treebank / f"{part}.iob2")] if recipe.entities else []


def raw_files(data: Path, code: str) -> list[Path]:
    english = sorted((data / "raw-text").glob("*.txt*")) if code == "en" else []
    return english or [find(data / "raw-text" / "languages" / f"{code}.txt")]


def write_sentences(path: Path, sentences: Iterable[Sentence]) -> None:
    with open_output(path) as file:
        file.writelines(sentence.to_conllu().encode() for sentence in sentences)


def write_gold(data: Path, recipe: Recipe, work: Path) -> None:
    """Write train.conllu, dev.conllu, and run-on.conllu for what the tokenizer must not see."""

    def read(part: str) -> list[Sentence]:
        return list(read_conllu(find(treebank_stem(data, part))))

    treebanks = {recipe.treebank, *(part.partition("/")[0] for part in recipe.extra)}
    tested = {_key(sentence) for name in treebanks for sentence in read(f"{name}/test")}
    dev = [s for s in read(f"{recipe.treebank}/{recipe.divided}") if _key(s) not in tested]
    extra = [sentence for part in recipe.extra for sentence in read(part)]
    own = f"{recipe.treebank}/train"
    is_divided = recipe.hold_out and recipe.divided == "train"
    has_train = not recipe.hold_out or any(treebank_stem(data, own).parent.glob("train.conllu*"))
    train = read(own) if has_train and not is_divided else []
    if recipe.hold_out:
        extra += [s for at, s in enumerate(dev) if at // _RUN % recipe.hold_out]
        dev = [s for at, s in enumerate(dev) if not at // _RUN % recipe.hold_out]
    barred = tested | set(map(_key, dev))
    run_on_ones: list[Sentence] = []
    for sentence in extra:
        if _key(sentence) not in barred:
            # A tweet of several sentences would teach the tokenizer to run them together.
            run_on = recipe.extra and any(word.form in (".", "!", "?") for word in sentence[:-2])
            (run_on_ones if run_on else train).append(sentence)
    for name, sentences in (("train", train), ("dev", dev), ("run-on", run_on_ones)):
        write_sentences(work / f"{name}.conllu", (_tidy(s, recipe) for s in sentences))


def _key(sentence: Sentence) -> str:
    return re.sub(r"\W", "", "".join(word.form for word in sentence).casefold())


def _tidy(sentence: Sentence, recipe: Recipe) -> Sentence:
    if recipe.xpos and "[PUNCT]" not in sentence.to_conllu():
        return sentence
    words = (
        word._replace(
            lemma=word.form if word.lemma == "[PUNCT]" else word.lemma,  # MarkIT's placeholder
            xpos=word.xpos if recipe.xpos else None,
        )
        for word in sentence
    )
    return with_words(sentence, words)


def write_raw_text(paths: Sequence[Path], timing_words: int, work: Path) -> None:
    """Write raw.txt, after setting lines from all over the files aside as timing.txt."""
    lines: list[bytes] = []
    for path in paths:
        with open_input(path) as read:
            lines += filter(bytes.strip, b"".join(iter(read, b"")).splitlines())
    lines = list(dict.fromkeys(lines))
    lengths = [len(line.split()) for line in lines]
    share, owed = timing_words / max(sum(lengths), 1), 0.0
    raw: list[bytes] = []
    timing: list[bytes] = []
    for line, length in zip(lines, lengths, strict=True):
        (timing if owed > 0 else raw).append(line)
        owed += length * (share - (owed > 0))
    for name, part in (("timing.txt", timing), ("raw.txt", raw)):
        if part:
            with open_output(work / name) as file:
                # A blank line after each, so that no sentence runs on into the next paragraph.
                file.writelines(line + b"\n\n" for line in part)
