"""Score derived enhanced graphs against a treebank's own, with the official scorer."""

import argparse
import io
import re
import subprocess
import sys

from udtools import udeval

import pydfs


def parse(data: str, model: str, *flags: str) -> str:
    command = [sys.executable, "-m", "pydfs", "parse", "-m", model, "--enhanced", *flags]
    return subprocess.run(
        command, input=data, capture_output=True, encoding="utf-8", check=True
    ).stdout


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("gold", help="CoNLL-U file with enhanced dependencies in DEPS.")
    cli.add_argument("-m", "--model", default="en", help="Model to parse with (default: en).")
    options = cli.parse_args()
    sentences = list(pydfs.read_conllu(options.gold))
    gold = "".join(sentence.to_conllu() for sentence in sentences)
    without_empty_nodes = re.sub(r"(?m)^\d+\.\d+\t.*\n", "", gold)
    basic = re.sub(r"(?m)^(\d+\t(?:[^\t]*\t){7})[^\t]*", r"\1_", without_empty_nodes)
    outputs = {
        "Gold basic trees": parse(basic, options.model, "--keep-heads"),
        "Gold tokens": parse(basic, options.model, "--retag"),
    }
    print("| Input | LAS | ELAS | EULAS |\n| --- | ---: | ---: | ---: |")
    for name, output in outputs.items():
        files = [udeval.load_conllu(io.StringIO(text), name, {}) for text in (gold, output)]
        scores = udeval.evaluate(*files)
        cells = [f"{100 * scores[measure].f1:.2f}" for measure in ("LAS", "ELAS", "EULAS")]
        print("| " + " | ".join([name, *cells]) + " |")


if __name__ == "__main__":
    main()
