import argparse
import json

import pydfs

_ROW = "{:<6}{:<18}{:>8}{:>9}  {}"


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--json", action="store_true", help="Print the list as JSON, with full credits."
    )


def run(options: argparse.Namespace) -> None:
    models = list(pydfs.languages().values())
    if options.json:
        print(json.dumps(models, indent=2))
        return
    print(_ROW.format("Code", "Language", "Size", "Dev LAS", "Licence"))
    for model in models:
        size, las = f"{model['bytes'] / 1e6:.1f} MB", model["held_out"]["las_predicted_tags"]
        print(_ROW.format(model["code"], model["name"], size, f"{las:.1f}", model["licence"]))
    print("\nLAS is from gold tokens. `pydfs info CODE` describes a model and its data.")
