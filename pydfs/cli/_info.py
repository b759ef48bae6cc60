import argparse
import json
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import pydfs
from pydfs._models.card import ModelCard, read_card
from pydfs._models.templates import Group, format_groups

_WIDTH, _HEADING_WIDTH = 100, 12
_MAX_FREE_TEXT = 3 * (_WIDTH - _HEADING_WIDTH)  # Longer credits are shown whole by --credits.
_MAX_NAMES = 50  # Longer lists of tags and labels are given whole by --json.

Rows = Iterator[tuple[str, str | None]]


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "model",
        nargs="?",
        metavar="MODEL",
        help="Model file or language code to describe (default: en).",
    )
    style = cli.add_mutually_exclusive_group()
    style.add_argument(
        "--credits",
        action="store_true",
        help="Print the model's licence, and every source of its data with its makers and licence.",
    )
    style.add_argument(
        "--json", action="store_true", help="Print everything about the model as a JSON object."
    )
    style.add_argument(
        "--templates",
        action="store_true",
        help="Print the model's feature templates, in the format that `train --templates` reads.",
    )


def run(options: argparse.Namespace) -> None:
    parser = pydfs.load(options.model)
    info, card = parser.info(), read_card(parser._archive)
    if options.json:
        print(json.dumps(info, indent=2))
    elif options.templates:
        print(format_groups([Group(**group) for group in info["groups"]]), end="")
    elif options.credits:
        _print_credits(card)
    else:
        for heading, text in (*_card_rows(info, card), *_structure_rows(info)):
            if text:
                _print_wrapped(heading.ljust(_HEADING_WIDTH), text)


def _print_wrapped(prefix: str, text: str) -> None:
    indent = " " * len(prefix)
    print(
        textwrap.fill(
            text, _WIDTH, initial_indent=prefix, subsequent_indent=indent, break_on_hyphens=False
        )
    )


def _print_credits(card: ModelCard) -> None:
    if not card.credits:
        print(card.credit or "The model records no credits.")
        return
    print(f"Licence: {card.licence}")
    sections: dict[str, Sequence[object]] = {
        **card.credits_by_role(),
        "Notes on the licences": card.all_licence_notes(),
    }
    for heading, items in sections.items():
        if items:
            print(f"\n{heading}")
        for item in items:
            _print_wrapped("- ", str(item))


def _card_rows(info: dict[str, Any], card: ModelCard) -> Rows:
    """The model's data, licence and accuracy."""
    yield "Model", f"{info['id']}, {info['scorer']}, format {info['format_version']}"
    yield "Language", info["language"]
    treebanks = [credit.source for credit in card.credits_by_role().get("Treebanks", ())]
    sources = ", ".join(treebanks or card.trained_on)
    yield "Trained on", f"{sources}: {card.sentences:,} sentences, {card.words:,} words"
    if card.model_labelled:
        yield "Teacher", f"{card.model_labelled_words:,} model-labelled words"
    if card.entities_unchecked:
        yield "Unchecked", "its named entities come from the teacher; no gold data has checked them"
    if card.credits:
        yield "Licence", f"{card.licence}; --credits lists every source and its terms"
    else:
        yield "Raw text", ", ".join(card.raw_text)
        more = " ... (--credits shows the rest)"
        credit = textwrap.shorten(card.credit or "not recorded", _MAX_FREE_TEXT, placeholder=more)
        yield "Credit", credit
    if card.held_out.get("words"):
        template = (
            "{words:,} words. With gold tags, UAS {uas:.2f} and LAS {las:.2f}. "
            "Tagging accuracy {tags:.2f}; with predicted tags, LAS {las_predicted_tags:.2f}"
        )
        yield "Held out", template.format(**card.held_out)
    if card.test_las is not None:
        peers = ", ".join(f"{name} {las}" for name, las in card.published_las.items())
        published = f". Published, on other releases and data: {peers}" if peers else ""
        yield "Test", f"LAS {card.test_las:.1f} from raw text{published}"
    yield ("Weak spots", card.weak_spots) if card.weak_spots else ("Notes", card.notes)


def _structure_rows(info: dict[str, Any]) -> Rows:
    """What the model is made of, and what it can predict."""
    roots = "one root" if info["single_root"] else "any number of roots"
    yield "Trees", f"order {info['order']}, {info['trees']}, {roots}"
    yield "Layers", ", ".join(f"2 x {width}" for width in info["layers"])
    yield "Learner", info["learner"]
    sizes: dict[str, list[str]] = {}
    for group in info["groups"]:
        sizes.setdefault(group["kind"], []).append(str(len(group["templates"])))
    yield "Templates", "; ".join(f"{kind} {' + '.join(counts)}" for kind, counts in sizes.items())
    for heading in ("Tags", "Labels", "Entities"):
        names = info[heading.lower()]
        rest = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
        yield heading, " ".join(names[:_MAX_NAMES]) + rest
    yield "This CPU", f"uses the {info['instructions']} kernels"
