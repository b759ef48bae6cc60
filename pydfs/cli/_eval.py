import argparse
import json

import pydfs
from pydfs.cli import _options

# The official scorer's names, with the fields of `Scores`.
_MEASURES = {
    "Tokens": "tokens",
    "Sentences": "sentences",
    "Words": "words",
    "UPOS": "upos",
    "XPOS": "xpos",
    "UFeats": "feats",
    "Lemmas": "lemmas",
    "UAS": "uas",
    "LAS": "las",
}


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("gold", metavar="GOLD")
    cli.add_argument("system", metavar="SYSTEM")
    cli.add_argument("--json", action="store_true")
    cli.add_argument("--no-punct", action="store_true", help="leave punctuation out of UAS and LAS")
    cli.add_argument("--by", choices=("relation", "length"), help="also break LAS down")
    _options.add_encoding(cli)


def run(options: argparse.Namespace) -> None:
    scores = pydfs.evaluate(
        options.gold,
        options.system,
        punct=not options.no_punct,
        by=options.by,
        encoding=options.encoding,
    )
    totals = {name: getattr(scores, field) for name, field in _MEASURES.items()}
    if options.json:
        print(
            json.dumps(totals | ({f"by_{options.by}": scores.by} if options.by else {}), indent=2)
        )
        return
    for name, score in totals.items():
        print(f"{name:<10}{score:7.2f}")
    if options.by:
        print(f"\n{options.by:<14}{'gold':>8}{'system':>8}{'precision':>11}{'recall':>8}{'F1':>8}")
        for kind, row in scores.by.items():
            figures = "{gold:8}{system:8}{precision:11.2f}{recall:8.2f}{f1:8.2f}".format(**row)
            print(f"{kind:<14}{figures}")
