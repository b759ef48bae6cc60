"""Each shipped model's size, accuracy from raw text, F1 on entities, and speed beside English's.

DATA is the folder that tools/build_language.py reads. Speed is that of the command on one core,
without Python's start-up, on some of the language's raw text; each repetition times every language.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from entity_scores import score_entities
from tables import print_table

import pydfs
from pydfs._eval.conditions import evaluate_model
from pydfs._models.languages import load_language

sys.path.append(str(Path(__file__).parent.parent / "tools"))
from language_build import data
from language_build.samples import read_entities

_BYTES = 2_500_000  # This much of each language's text is timed.


def entities(folder: Path, code: str, part: str) -> float:
    return score_entities(pydfs.load(code, entities=True), read_entities(folder, code, part))


def read_gold(folder: Path, code: str, part: str) -> list[pydfs.Sentence]:
    language = load_language(code)
    path = data.gold_file(folder, language, f"{language.data.treebank}/{part}")
    return list(pydfs.read_conllu(path))


def default_losses(code: str, gold: list[pydfs.Sentence]) -> tuple[object, ...]:
    """Return a table row with the UAS that the default `max_loss` loses against no selection."""

    def uas(selection: str, retag: bool) -> float:
        parser = pydfs.load(code, selection=selection, retag=retag)
        return pydfs.evaluate(gold, parser.parse_all(gold)).uas

    losses = (uas("none", retag) - uas("dynamic", retag) for retag in (False, True))
    return f"`{code}`", f"{sum(map(len, gold)):,}", *losses


def rate(code: str, text: Path, folder: Path, *flags: str) -> float:
    command = [sys.executable, "-m", "pydfs", "parse", "-m", code, str(text), *flags]
    subprocess.run(
        [*command, "--threads", "1", "-o", "out", "--stats", "stats"], cwd=folder, check=True
    )
    stats = json.loads((folder / "stats").read_text())
    return float(stats["words"] / stats["seconds"])


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, metavar="DATA", help="The data folder.")
    cli.add_argument(
        "--part",
        choices=("dev", "test"),
        default="test",
        help="Part of each treebank to score on (default: test).",
    )
    cli.add_argument(
        "--turns", type=int, default=3, help="Number of repetitions (default: %(default)s)."
    )
    options = cli.parse_args()
    models = pydfs.languages()
    named = [code for code in models if load_language(code).data.entities]
    runs: list[tuple[str, ...]] = [(code,) for code in models]
    runs += [(code, "--entities") for code in named]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for code in models:
            (folder / code).mkdir()
            raw_files = data.raw_files(options.data, load_language(code).data.raw_text)
            data.write_raw_text(raw_files[-1:], 0, (), folder / code)
            text = folder / code / "raw.txt"
            text.write_bytes(text.read_bytes()[:_BYTES].rpartition(b"\n\n")[0])
        repetitions = [
            {run: rate(run[0], folder / run[0] / "raw.txt", folder, *run[1:]) for run in runs}
            for _ in range(options.turns)
        ]

    def ratio(run: tuple[str, ...], baseline: tuple[str, ...]) -> str:
        return f"{statistics.median(one[run] / one[baseline] for one in repetitions):.2f} ×"

    gold = {code: read_gold(options.data, code, options.part) for code in models}

    def accuracy(code: str) -> tuple[object, ...]:
        treebank = load_language(code).data.treebank
        scores = evaluate_model(pydfs.load(code), gold[code])
        raw, size = scores["raw_text"], models[code]["bytes"] / 1e6
        figures = (
            raw.words,
            raw.sentences,
            raw.upos,
            raw.lemmas if data.has_lemmas(gold[code]) else "",
            raw.las,
            scores["gold_tokens"].las,
        )
        return f"`{treebank}`", size, ratio((code,), ("en",)), *figures

    header: tuple[str, ...] = (
        "Treebank",
        "MB",
        "Speed",
        "Words",
        "Sentences",
        "UPOS",
        "Lemmas",
        "LAS",
    )
    print_table((*header, "LAS, gold tokens"), map(accuracy, models))
    header = ("UAS lost by default", "Words", "With gold tags", "With predicted tags")
    print_table(header, (default_losses(code, gold[code]) for code in models))
    rows = (
        (code, entities(options.data, code, options.part), ratio((code, "--entities"), (code,)))
        for code in named
    )
    print_table(("Entities", "F1", "Speed with them"), rows)


if __name__ == "__main__":
    main()
