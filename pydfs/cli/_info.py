import argparse
import json
import textwrap
from typing import Any

import pydfs
from pydfs._templates import Group, format_groups


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("model", nargs="?", metavar="MODEL", help="(default: the English model)")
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
    roots = "one root" if info["single_root"] else "any number of roots"
    return {
        "Trained on": "{}: {sentences:,} sentences, {words:,} words".format(
            ", ".join(info["trained_on"]), **info
        ),
        "Credit": info["credit"] or "not recorded",
        "Held out": "UAS {uas:.2f}, LAS {las:.2f} on {words:,} words".format(**info["held_out"]),
        "Trees": f"order {info['order']}, {info['trees']}, {roots}",
        "Templates": "; ".join(f"{kind} {' + '.join(counts)}" for kind, counts in sizes.items()),
        "Tags": " ".join(info["tags"]) or "none",
        "Labels": " ".join(info["labels"]),
        "Format": f"version {info['format_version']}; {info['instructions']} code on this CPU",
    }
