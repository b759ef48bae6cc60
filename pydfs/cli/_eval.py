import argparse
import json
from typing import Any

import pydfs
from pydfs._eval.conditions import evaluate_model
from pydfs._eval.scores import Scores
from pydfs.cli import _options
from pydfs.cli._one_model import for_sentences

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
_CONTENT_MEASURES = {"CLAS": "clas", "MLAS": "mlas", "BLEX": "blex"}


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("gold", metavar="GOLD", help="CoNLL-U file with the right annotation.")
    cli.add_argument(
        "system", metavar="SYSTEM", nargs="?", help="CoNLL-U file with a parse of the same text."
    )
    cli.add_argument(
        "-m",
        "--model",
        help="Model to score in place of SYSTEM: from gold tags, gold tokens and raw text "
        "(default: auto, the model of the language of GOLD).",
    )
    cli.add_argument(
        "--json",
        action="store_true",
        help="Print the scores as JSON, with CLAS, MLAS and BLEX too.",
    )
    cli.add_argument(
        "--no-punct", action="store_true", help="Leave punctuation out of UAS and LAS."
    )
    cli.add_argument(
        "--by",
        choices=("relation", "length"),
        help="Also show LAS for each relation, or for each length of arc.",
    )
    _options.add_refine(cli)
    _options.add_encoding(cli)


def run(options: argparse.Namespace) -> None:
    if options.system is not None and options.model is not None:
        options.refuse("give either SYSTEM or -m MODEL")
    if options.refine and options.system is not None:
        options.refuse("--refine needs a model; a SYSTEM file is scored as it is")
    how: dict[str, Any] = {"punct": not options.no_punct, "by": options.by}
    if options.system is not None:
        found = {"": pydfs.evaluate(options.gold, options.system, encoding=options.encoding, **how)}
    else:
        parser = pydfs.load(options.model, refine=options.refine)
        gold = list(pydfs.read_conllu(options.gold, encoding=options.encoding))
        found = evaluate_model(for_sentences(parser, gold, options.gold), gold, **how)
    if options.json:
        reports = {name: _report(scores, options.by) for name, scores in found.items()}
        print(json.dumps(reports.get("", reports), indent=2))
        return
    titles = [name.replace("_", " ") for name in found if name]
    if titles:
        print(" " * 10 + "".join(f"{title:>13}" for title in titles))
    for name, field in _MEASURES.items():
        figures = (f"{getattr(s, field):{13 if titles else 7}.2f}" for s in found.values())
        print(f"{name:<10}{''.join(figures)}")
    for name, scores in found.items() if options.by else ():
        _print_break_down(scores, options.by, name and f"From {name.replace('_', ' ')}\n")


def _report(scores: Scores, by: str | None) -> dict[str, Any]:
    fields = _MEASURES | _CONTENT_MEASURES | ({f"by_{by}": "by"} if by else {})
    return {name: getattr(scores, field) for name, field in fields.items()}


def _print_break_down(scores: Scores, by: str, title: str) -> None:
    print(f"\n{title}{by:<14}{'gold':>8}{'system':>8}{'precision':>11}{'recall':>8}{'F1':>8}")
    for kind, row in scores.by.items():
        figures = "{gold:8}{system:8}{precision:11.2f}{recall:8.2f}{f1:8.2f}".format(**row)
        print(f"{kind:<14}{figures}")
