import argparse
import json

import pydfs

_ROW = "{:<6}{:<18}{:>6}{:>8}{:>12}  {:<10}{:>6}  {}"


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--json", action="store_true", help="Print the list as JSON, with full credits."
    )


def run(options: argparse.Namespace) -> None:
    models = list(pydfs.languages().values())
    if options.json:
        print(json.dumps(models, indent=2))
        return
    titles = "Code", "Language", "LAS", "Lemmas", "Gold words", "Entities", "MB", "Licence"
    print(_ROW.format(*titles))
    for model in models:
        measured = map((model["test"] or {}).get, ("las", "lemmas"))
        scores = ("-" if score is None else f"{score:.1f}" for score in measured)
        words, size = f"{model['gold_words']:,}", f"{model['bytes'] / 1e6:.1f}"
        entities = "yes" if model["entities"] else "no"
        cells = model["code"], model["name"], *scores, words, entities, size, model["licence"]
        print(_ROW.format(*cells))
    print(
        "\nLAS and lemmas are the percentages right from the raw text of a treebank's test file."
        "\nGold words are the treebank words that the model learned from. See `pydfs info CODE`."
    )
