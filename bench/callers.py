"""Words a second through Parquet, `Parser.pipe` and Spark, beside the command, on one core each.

TEXT has a short text on each line. The command line reads them as paragraphs of one file.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import peers
from pyspark.sql import SparkSession, functions
from tables import print_table

import pydfs.spark
from pydfs._io.input import open_input

_SPACY_WORDS = 50_000


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("text", metavar="TEXT", help="File with a short text on each line.")
    cli.add_argument(
        "--spacy", metavar="MODEL", help="Also time this spaCy model, such as en_core_web_sm."
    )
    options = cli.parse_args()
    with open_input(options.text) as read:
        texts = b"".join(iter(read, b"")).decode().splitlines()
    spark = (
        SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    )
    frame = spark.createDataFrame([(text,) for text in texts], "text string").cache()
    parser = pydfs.load()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.txt").write_text("\n\n".join(texts), "utf-8")
        flags = ("-o", "out", "--threads", "1", "--stats", "stats")
        command = [sys.executable, "-m", "pydfs", "parse", "in.txt", *flags]
        records = (json.dumps({"id": at, "text": text}) + "\n" for at, text in enumerate(texts))
        Path(folder, "in.jsonl").write_text("".join(records))
        to_table = [*command[:4], "in.jsonl", "--to", "parquet", *flags[:4]]
        runs: dict[str, Callable[[], object]] = {
            "`pydfs parse`": lambda: subprocess.run(command, check=True, cwd=folder),
            "JSON lines to Parquet": lambda: subprocess.run(to_table, check=True, cwd=folder),
            "`parser.pipe`": lambda: list(parser.pipe(texts, threads=1)),
            "The same, reading each word": lambda: [
                (word.form, word.lemma, word.head)
                for doc in parser.pipe(texts, threads=1)
                for sentence in doc
                for word in sentence
            ].clear(),
            "Spark": lambda: (
                pydfs.spark.parse(frame, "text")
                .select(functions.sum(functions.size("sentences")))
                .collect()
            ),
        }
        best = dict.fromkeys(runs, float("inf"))
        for name in [*runs] * 3:
            start = time.perf_counter()
            runs[name]()
            best[name] = min(best[name], time.perf_counter() - start)
        words = json.loads(Path(folder, "stats").read_text())["words"]
    rates = {name: words / seconds for name, seconds in best.items()}
    if options.spacy:
        sample = texts[:: words // _SPACY_WORDS + 1]
        rates["spaCy, reading each word"] = peers.spacy_rate(options.spacy, sample)
    print(f"{len(texts):,} texts, {words:,} words\n")
    rows = ((name, f"{x:,.0f}", f"{x / rates['`pydfs parse`']:.3f} ×") for name, x in rates.items())
    print_table(("Caller", "Words a second", "Against the command"), rows)
    calls = timeit.repeat(lambda: parser("We sold the boat."), number=2000, repeat=3)
    print(f"\nOne short sentence from Python takes {min(calls) / 2:.3f} ms.")


if __name__ == "__main__":
    main()
