"""Plot LAS against the amount of model-labelled text, as Liang, Daumé and Klein (2008) do for tags.

LABELLED is the `model-labelled.conllu.xz` in the cache of `pydfs compile`. Models go to OUTPUT,
and those found there are used again.
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import pydfs


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "dev", "labelled", "output"):
        cli.add_argument(name, type=Path, metavar=name.upper())
    cli.add_argument("--words", type=int, nargs="+", default=[0, 300_000, 1_500_000, 5_000_000])
    options = cli.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    gold = list(pydfs.read_conllu(options.dev))
    rows = []
    print("| Model-labelled words | LAS, gold tags | LAS, predicted tags | UPOS |")
    print("| ---: | ---: | ---: | ---: |")
    for words in options.words:
        model, part = (options.output / f"{words}.{suffix}" for suffix in ("pydfs", "conllu"))
        if not model.exists():
            write_start(options.labelled, words, part)
            pydfs.train(
                options.train, dev=options.dev, model_labelled=part if words else None
            ).save(model)
        given, guessed = (
            pydfs.evaluate(gold, pydfs.load(model, retag=retag).parse_all(gold))
            for retag in (False, True)
        )
        rows.append(
            (pydfs.load(model).info()["model_labelled_words"], given.las, guessed.las, guessed.upos)
        )
        print("| {:,} | {:.2f} | {:.2f} | {:.2f} |".format(*rows[-1]), flush=True)

    amounts, with_gold, with_predicted, _ = np.transpose(rows)
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(amounts / 1e6, with_gold, "o-", label="gold tags")
    axes.plot(amounts / 1e6, with_predicted, "s-", label="predicted tags")
    axes.set(xlabel="Millions of model-labelled words", ylabel="LAS on the dev file")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(options.output / "student.png", dpi=110)


def write_start(source: Path, words: int, target: Path) -> None:
    with target.open("w", encoding="utf-8") as file:
        for sentence in pydfs.read_conllu(source):
            if words <= 0:
                return
            file.write(sentence.to_conllu())
            words -= len(sentence)


if __name__ == "__main__":
    main()
