"""Each shipped model's size, accuracy from raw text, F1 on entities, and speed beside English's.

DATA is the folder that tools/build_language.py reads. Speed is that of the command on one core,
without Python's start-up, on some of the language's raw text; each turn times every language.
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

_BYTES = 2_500_000  # of each text


def entities(code: str, path: Path) -> float:
    parser = pydfs.load(code, entities=True)
    return entity_f1(
        (
            [entity_tag(word) or "O" for word in words],
            [misc_value(w.misc, "NE") or "O" for w in parser.parse([w.form for w in words])],
        )
        for words in read_iob2(path, None)
    )


def rate(code: str, text: Path, folder: Path, *flags: str) -> float:
    command = [sys.executable, "-m", "pydfs", "parse", "-m", code, str(text), *flags]
    subprocess.run(
        [*command, "--threads", "1", "-o", "out", "--stats", "stats"], cwd=folder, check=True
    )
    stats = json.loads((folder / "stats").read_text())
    return float(stats["words"] / stats["seconds"])


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, metavar="DATA")
    cli.add_argument("--part", choices=("dev", "test"), default="test")
    cli.add_argument("--turns", type=int, default=3)
    options = cli.parse_args()
    models = pydfs.languages()
    named = [code for code in models if load_language(code).data.entities]
    runs: list[tuple[str, ...]] = [(code,) for code in models]
    runs += [(code, "--entities") for code in named]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for code in models:
            (folder / code).mkdir()
            data.write_raw_text(data.raw_files(options.data, code)[-1:], 0, folder / code)
            text = folder / code / "raw.txt"
            text.write_bytes(text.read_bytes()[:_BYTES].rpartition(b"\n\n")[0])
        turns = [
            {run: rate(run[0], folder / run[0] / "raw.txt", folder, *run[1:]) for run in runs}
            for _ in range(options.turns)
        ]

    def ratio(run: tuple[str, ...], baseline: tuple[str, ...]) -> str:
        return f"{statistics.median(turn[run] / turn[baseline] for turn in turns):.2f} ×"

    def accuracy(code: str) -> tuple[object, ...]:
        treebank = load_language(code).data.treebank
        path = data.find(data.treebank_stem(options.data, f"{treebank}/{options.part}"))
        scores = evaluate_model(pydfs.load(code), list(pydfs.read_conllu(path)))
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

    header = ("Treebank", "MB", "Speed", "Words", "Sentences", "UPOS", "Lemmas", "LAS")
    print_table((*header, "LAS, gold tokens"), map(accuracy, models))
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
