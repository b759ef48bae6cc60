import argparse
import json
import textwrap
from typing import Any

import pydfs
from pydfs._models.templates import Group, format_groups


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "model", nargs="?", metavar="MODEL", help="a file or a language code (default: en)"
    )
    style = cli.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true")
    style.add_argument("--templates", action="store_true", help="print its template file")


def run(options: argparse.Namespace) -> None:
    info = pydfs.load(options.model).info()
    if options.json:
        print(json.dumps(info, indent=2))
    elif options.templates:
        print(format_groups([Group(**group) for group in info["groups"]]), end="")
    else:
        for name, text in _summarise(info).items():
            print(
                textwrap.fill(text, 100, initial_indent=f"{name:<12}", subsequent_indent=" " * 12)
            )


def _summarise(info: dict[str, Any]) -> dict[str, str]:
    sizes: dict[str, list[str]] = {}
    for group in info["groups"]:
        sizes.setdefault(group["kind"], []).append(str(len(group["templates"])))
    templates = "; ".join(f"{kind} {' + '.join(counts)}" for kind, counts in sizes.items())
    roots = "one root" if info["single_root"] else "any number of roots"
    return {
        "Model": info["id"],
        **({"Language": info["language"]} if info.get("language") else {}),
        "Trained on": "{}: {sentences:,} sentences, {words:,} words".format(
            ", ".join(info["trained_on"]), **info
        ),
        "Raw text": ", ".join(info["raw_text"]) or "none",
        "Teacher": "{model_labelled_words:,} model-labelled words".format(**info)
        if info["model_labelled"]
        else "none",
        "Credit": info["credit"] or "not recorded",
        "Held out": "{words:,} words. With given tags, UAS {uas:.2f} and LAS {las:.2f}; "
        "tagger {tags:.2f}, and with its tags LAS {las_predicted_tags:.2f}".format(
            **info["held_out"]
        ),
        **({"Notes": info["notes"]} if info["notes"] else {}),
        "Trees": f"order {info['order']}, {info['trees']}, {roots}",
        **({"Layers": ", ".join(f"2 x {n}" for n in info["layers"])} if info["layers"] else {}),
        **({"Learner": info["learner"]} if info.get("learner") else {}),
        **({"Templates": templates} if templates else {}),
        "Tags": " ".join(info["tags"]) or "none",
        "Labels": " ".join(info["labels"]),
        **({"Entities": " ".join(info["entities"])} if info["entities"] else {}),
        "Format": f"version {info['format_version']}; {info['instructions']} code on this CPU",
    }
