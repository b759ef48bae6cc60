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

from tables import print_table

import pydfs
from pydfs._base.word import misc_value
from pydfs._eval.conditions import evaluate_model
from pydfs._io.iob2 import entity_f1, entity_tag, read_iob2
from pydfs._models.languages import load_language

sys.path.append(str(Path(__file__).parent.parent / "tools"))
from language_build import data

_BYTES = 2_500_000  # This much of each language's text is timed.


def entities(code: str, path: Path) -> float:
    parser = pydfs.load(code, entities=True)
    return entity_f1(
        (
            [entity_tag(word) or "O" for word in words],
            [misc_value(w.misc, "NE") or "O" for w in parser.parse([w.form for w in words])],
        )
        for words in read_iob2(path, None)
    )


def read_gold(folder: Path, code: str, part: str) -> list[pydfs.Sentence]:
    language = load_language(code)
    name = language.data.treebank
    path = data.find(folder / language.treebank(name).folder / name / f"{part}.conllu")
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
            data.write_raw_text(raw_files[-1:], 0, folder / code)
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
            raw.lemmas,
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
    files = {
        code: data.find(
            options.data / "entities" / load_language(code).data.treebank / f"{options.part}.iob2"
        )
        for code in named
    }
    rows = ((c, entities(c, path), ratio((c, "--entities"), (c,))) for c, path in files.items())
    print_table(("Entities", "F1", "Speed with them"), rows)


if __name__ == "__main__":
    main()
