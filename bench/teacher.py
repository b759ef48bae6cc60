"""The accuracy of the teacher of many languages, and its speed in int8 against float32.

DATA is the folder that tools/build_teacher.py reads. It needs the neural extra.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from tables import print_table

import pydfs
from pydfs._io.iob2 import entity_f1
from pydfs._models.languages import read_recipe
from pydfs._teacher import folder, inference, layout, shipped
from pydfs._teacher.adapted import AdaptedParser
from pydfs._teacher.segmenter import load_segmenter, word_f1
from pydfs._train.examples import read_entities, spread_words
from pydfs._train.segmenter import text_of

sys.path.append(str(Path(__file__).parent.parent / "tools"))
from language_build.data import find
from language_build.teacher_data import RECIPE, TeacherRecipe

_CPU = torch.device("cpu")
_TIMED_SENTENCES = 100  # The two number formats take turns, with this many sentences each.


class Data:
    def __init__(self, options: argparse.Namespace, recipe: TeacherRecipe) -> None:
        self._options, self._recipe = options, recipe

    def chosen(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in (self._options.only or names)]

    def trees(self, name: str) -> list[pydfs.Sentence]:
        parent = self._options.data / self._recipe.treebank(name).folder
        sentences = list(pydfs.read_conllu(find(parent / name / f"{self._options.part}.conllu")))
        return spread_words(sentences, self._options.words)

    def entities(self, name: str) -> list[tuple[Sequence[pydfs.Word], Sequence[str]]]:
        path = find(self._options.data / "entities" / name / f"{self._options.part}.iob2")
        examples = spread_words(read_entities([path], None), self._options.words)
        return [(one.words, one.entities or ()) for one in examples]


def parse(network: AdaptedParser, gold: Sequence[pydfs.Sentence]) -> list[pydfs.Sentence]:
    return list(inference.parse(network, gold, retag=True, soft_targets=True))


def accuracy_rows(
    network: AdaptedParser, data: Data, recipe: TeacherRecipe
) -> Iterator[tuple[object, ...]]:
    for name in data.chosen(list(recipe.references)):
        network.use(name)
        gold, f1 = data.trees(name), None
        scores = pydfs.evaluate(gold, parse(network, gold))
        if name in recipe.entities:
            words, tags = zip(*data.entities(name), strict=True)
            found = (one.entities for one in inference.predict(network, words))
            f1 = entity_f1(zip(tags, found, strict=True))
        yield f"`{name}`", scores.upos, scores.feats, scores.las, "" if f1 is None else f1


def word_rows(data: Data, recipe: TeacherRecipe) -> Iterator[tuple[object, ...]]:
    segmenter = load_segmenter(shipped.find() / layout.SEGMENTER, recipe.encoder, _CPU)
    for name in data.chosen(recipe.segmented):
        gold = [sentence.words for sentence in data.trees(name)]
        forms = [[word.form for word in words] for words in gold]
        joins_spaces = any(" " in form for sentence in forms for form in sentence)
        found = segmenter.cut(list(map(text_of, gold)), name, joins_spaces)
        yield f"`{name}`", word_f1(zip(forms, found, strict=True))


def speed_row(network: AdaptedParser, name: str, gold: list[pydfs.Sentence]) -> tuple[object, ...]:
    network.use(name)
    parsed: dict[bool, list[pydfs.Sentence]] = {False: [], True: []}
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for first in range(0, len(gold), _TIMED_SENTENCES):
        for is_int8 in parsed:
            network.encoder.use_int8(is_int8)
            parse(network, gold[:1])  # The first call merges the adapters.
            start = time.perf_counter()
            parsed[is_int8] += parse(network, gold[first : first + _TIMED_SENTENCES])
            seconds[is_int8].append(time.perf_counter() - start)
    ratio = statistics.median(slow / fast for slow, fast in zip(*seconds.values(), strict=True))
    rates = (f"{sum(map(len, gold)) / sum(times):,.0f}" for times in seconds.values())
    scores = (pydfs.evaluate(gold, sentences).las for sentences in parsed.values())
    return f"`{name}`", *rates, f"{ratio:.2f} ×", *scores


def main() -> None:
    tables = ("accuracy", "words", "speed")
    cli = argparse.ArgumentParser(description=__doc__)
    add = cli.add_argument
    add("data", type=Path, metavar="DATA", help="The data folder.")
    add("--recipe", type=Path, default=RECIPE, help="The recipe that the teacher was built by.")
    add("--part", choices=("dev", "test"), default="test", help="Part to score on (default: test).")
    add("--words", type=int, default=10**9, metavar="N", help="Take about N words of each file.")
    add("--only", nargs="+", metavar="TREEBANK", help="Treebanks to measure (default: all).")
    add("--tables", nargs="+", choices=tables, default=tables, help="Tables to make.")
    add("--threads", type=int, help="Number of threads (default: all cores).")
    options = cli.parse_args()
    torch.set_num_threads(options.threads or torch.get_num_threads())
    recipe = read_recipe(options.recipe, TeacherRecipe)
    data, network = Data(options, recipe), folder.load_adapted(shipped.find(), _CPU)
    if "accuracy" in options.tables:
        header = ("From gold tokens", "UPOS", "FEATS", "LAS", "Entity F1")
        print_table(header, accuracy_rows(network, data, recipe))
    if "words" in options.tables and recipe.segmented:
        print_table(("From gold sentences", "Word F1"), word_rows(data, recipe))
    if "speed" in options.tables:
        names = data.chosen(list(recipe.references))
        rows = (speed_row(network, name, data.trees(name)) for name in names)
        rates = ("Words/s, float32", "Words/s, int8", "Speed-up")
        print_table(("Labelling", *rates, "LAS, float32", "LAS, int8"), rows)


if __name__ == "__main__":
    main()
