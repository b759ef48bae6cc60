"""Find a language's files in the data folder, and split them into training and held-out data."""

import dataclasses
import itertools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from language_build.former_copulas import with_verbs_as_heads
from language_build.loose_affixes import with_loose_affixes
from pydfs import InputError, Sentence, read_conllu
from pydfs._base.sentence import with_words
from pydfs._io.input import open_input
from pydfs._io.output import open_output
from pydfs._models.languages import DataRecipe, Language, StudentRecipe, Treebank
from pydfs._train.distill.selection import text_key, text_keys

_SUFFIXES = ("", ".gz", ".xz")
_RUN = 10  # This many neighbouring sentences are held out together, since they share their words.
_HOLD_OUT = 10  # A treebank with no dev file holds out one part in this many.
_OPENING = 30  # A sentence is recognised in raw text by so many of its first letters.


def language_of_treebank(code: str, name: str, release: str) -> Language:
    """Stand in for the language file of a Universal Dependencies treebank that has none."""
    folder, terms = f"{code}_{name.rpartition('-')[2].lower()}", "the licence in its README"
    return Language(
        code=code,
        name=name.partition("-")[0],
        licence=f"CC BY-SA 4.0, and for UD {name} {terms}",
        data=DataRecipe(folder, raw_text=f"raw-text/languages/{code}.txt"),
        student=StudentRecipe(start="en"),
        treebanks={folder: Treebank(name, release, makers="", licence=terms)},
    )


def find(stem: Path) -> Path:
    """Return the file of this name, compressed or not."""
    for suffix in _SUFFIXES:
        if (path := Path(f"{stem}{suffix}")).exists():
            return path
    raise InputError(f"{stem}: no such file, plain or compressed; see docs/languages.md")


def gold_file(data: Path, language: Language, part: str) -> Path:
    """``part`` is written TREEBANK/PART, such as "de_gsd/dev"."""
    return find(data / language.treebank(part).folder / f"{part}.conllu")


def entity_files(data: Path, language: Language, part: str) -> tuple[Path, ...]:
    stem = data / "entities" / language.data.treebank / f"{part}.iob2"
    return (find(stem),) if language.data.entities else ()


def raw_files(data: Path, pattern: str) -> list[Path]:
    found = sorted(path for suffix in _SUFFIXES for path in data.glob(pattern + suffix))
    return found or [find(data / pattern)]


def write_sentences(path: Path, sentences: Iterable[Sentence]) -> None:
    with open_output(path) as file:
        file.writelines(sentence.to_conllu().encode() for sentence in sentences)


class Gold(NamedTuple):
    train: list[Sentence]
    dev: list[Sentence]
    run_on: list[Sentence]  # These train the parser, but the tokenizer must not see them.


def write_gold(data: Path, language: Language, work: Path) -> Gold:
    """The file of training sentences also gets their copies with loose affixes."""
    gold = split_gold(data, language)
    train = [*gold.train, *with_loose_affixes(gold.train, language.data)]
    for name, sentences in {"train": train, "dev": gold.dev, "run-on": gold.run_on}.items():
        write_sentences(work / f"{name}.conllu", (_tidy(s, language) for s in sentences))
    return gold


def split_gold(data: Path, language: Language) -> Gold:
    def read(part: str) -> list[Sentence]:
        return list(read_conllu(gold_file(data, language, part)))

    def read_extra(part: str) -> list[Sentence]:
        """A close language's trees and tags help, but it spells its lemmas in its own way."""
        if part.startswith(f"{language.code}_"):
            return read(part)
        return [with_words(one, (word._replace(lemma=None) for word in one)) for one in read(part)]

    def has(name: str, part: str) -> bool:
        return any((data / language.treebank(name).folder / name).glob(f"{part}.conllu*"))

    def test_sentences(name: str) -> list[Sentence]:
        return read(f"{name}/test") if name == recipe.treebank or has(name, "test") else []

    recipe = language.data
    if not has(recipe.treebank, "dev") and not recipe.hold_out:
        recipe = dataclasses.replace(recipe, hold_out=_HOLD_OUT, divided="train")
    treebanks = {recipe.treebank, *(part.partition("/")[0] for part in recipe.extra)}
    tested = {key_of(sentence) for name in treebanks for sentence in test_sentences(name)}
    dev = [s for s in read(f"{recipe.treebank}/{recipe.divided}") if key_of(s) not in tested]
    extra = [sentence for part in recipe.extra for sentence in read_extra(part)]
    train = []
    if not recipe.hold_out or (recipe.divided != "train" and has(recipe.treebank, "train")):
        train = read(f"{recipe.treebank}/train")
    if recipe.hold_out:
        rest, dev = hold_out(dev, recipe.hold_out)
        extra += rest
    held_out = tested | set(map(key_of, dev))
    run_on_ones: list[Sentence] = []
    for sentence in extra:
        if key_of(sentence) not in held_out:
            # A tweet of several sentences would teach the tokenizer to run them together.
            run_on = recipe.extra and any(word.form in (".", "!", "?") for word in sentence[:-2])
            (run_on_ones if run_on else train).append(sentence)
    return Gold(train, dev, run_on_ones)


def hold_out(sentences: list[Sentence], parts: int) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences to learn from, and the one part that is held out."""
    rest = [sentence for at, sentence in enumerate(sentences) if at // _RUN % parts]
    return rest, [sentence for at, sentence in enumerate(sentences) if not at // _RUN % parts]


def key_of(sentence: Sentence) -> str:
    return text_key(word.form for word in sentence)


def _tidy(sentence: Sentence, language: Language) -> Sentence:
    recipe, validator = language.data, language.validator
    if recipe.former_copulas:
        sentence = with_words(
            sentence, with_verbs_as_heads(sentence, recipe.former_copulas.split())
        )
    if recipe.xpos and not validator.obsolete_features and not recipe.strip_lemmas:
        return sentence
    words = (
        word._replace(
            lemma=word.lemma and (re.sub(recipe.strip_lemmas, "", word.lemma) or word.form),
            xpos=word.xpos if recipe.xpos else None,
            feats=validator.current_feats(word.upos, word.feats),
        )
        for word in sentence
    )
    return with_words(sentence, words)


def read_raw_lines(paths: Sequence[Path]) -> list[bytes]:
    """Return each distinct line that is not blank."""
    lines: list[bytes] = []
    for path in paths:
        with open_input(path) as read:
            lines += filter(bytes.strip, b"".join(iter(read, b"")).splitlines())
    return list(dict.fromkeys(lines))


def _has_any(line: bytes, openings: set[str]) -> bool:
    words = [text_key(word) for word in line.decode().split()]
    text, starts = "".join(words), itertools.accumulate(map(len, words), initial=0)
    return any(text[start : start + _OPENING] in openings for start in starts)


def write_raw_text(
    paths: Sequence[Path], timing_words: int, labelled: Sequence[Path], work: Path
) -> None:
    """Write raw.txt, after setting lines from all over the files aside as timing.txt.

    The model must not know the timing text, so that has no sentence of the ``labelled`` files.
    """
    lines = read_raw_lines(paths)
    openings = {key[:_OPENING] for key in text_keys(labelled) if len(key) >= _OPENING}
    lengths = [0 if openings and _has_any(line, openings) else len(line.split()) for line in lines]
    share, owed = timing_words / max(sum(lengths), 1), 0.0
    raw: list[bytes] = []
    timing: list[bytes] = []
    for line, length in zip(lines, lengths, strict=True):
        (timing if owed > 0 and length else raw).append(line)
        owed += length * (share - (owed > 0))
    for name, part in (("timing.txt", timing), ("raw.txt", raw)):
        if part:
            with open_output(work / name) as file:
                # A blank line after each, so that no sentence runs on into the next paragraph.
                file.writelines(line + b"\n\n" for line in part)


def has_lemmas(gold: Iterable[Sentence]) -> bool:
    """Where a treebank has none, the standard score counts every lemma as right."""
    return any(word.lemma for sentence in gold for word in sentence)
