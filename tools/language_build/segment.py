"""Cut raw text into words with a segmenter that is better, and slower, than a model's tokenizer."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from language_build.data import raw_files, read_raw_lines
from pydfs import InputError, _core, read_conllu
from pydfs._io.output import open_atomically
from pydfs._models.languages import Language
from pydfs._models.tokenizer_rules import TokenizerRules
from pydfs._train.text.rules import normalization


def write_segmented_text(
    language: Language, rules: TokenizerRules, data: Path, work: Path
) -> tuple[Path, ...]:
    """Return the file, if the language has a segmenter. It is kept until its inputs change."""
    recipe, gold = language.segmenter, work / "train.conllu"
    if recipe is None:
        return ()
    if recipe.name not in _SEGMENTERS:
        raise InputError(f"{recipe.name}: unknown segmenter; choose from {', '.join(_SEGMENTERS)}")
    lines = [line.decode() for line in read_raw_lines(raw_files(data, recipe.raw_text))]
    inputs = f"{recipe.name}{rules.variants}{rules.script}{lines}".encode() + gold.read_bytes()
    path = work / f"segmented-{hashlib.sha256(inputs).hexdigest()[:16]}.txt"
    if not path.exists():
        try:
            with open_atomically(path) as file:
                segmented = _SEGMENTERS[recipe.name](lines, gold, rules)
                file.writelines(segmented_line(words).encode() for words in segmented)
        except ModuleNotFoundError as error:
            raise InputError(
                f'{error.name} is missing; install it with: pip install ".[languages]"'
            ) from None
    return (path,)


def segmented_line(words: Sequence[str]) -> str:
    """One space separates two words, and two stand for a space of the text."""
    return " ".join("  ".join(word.split(" ")) for word in words) + "\n"


def _unidic(lines: Sequence[str], _gold: Path, _rules: TokenizerRules) -> Iterator[list[str]]:
    from language_build.japanese_segmenter import segment_japanese

    return segment_japanese(lines)


def _chinese(lines: Sequence[str], gold: Path, rules: TokenizerRules) -> Iterator[list[str]]:
    from language_build.chinese_segmenter import ChineseSegmenter

    sentences = [[word.form for word in sentence] for sentence in read_conllu(gold)]
    return ChineseSegmenter(sentences, _core.Normalizer(normalization(rules))).segment(lines)


_SEGMENTERS = {"unidic": _unidic, "chinese": _chinese}
