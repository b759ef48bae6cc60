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

from pyspark.sql import SparkSession, functions

import pydfs.spark
from pydfs._io.input import open_input


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("text", metavar="TEXT")
    with open_input(cli.parse_args().text) as read:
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
    print(f"{len(texts):,} texts, {words:,} words\n")
    print("| Caller | Words a second | Against the command |")
    print("| --- | ---: | ---: |")
    for name, seconds in best.items():
        print(f"| {name} | {words / seconds:,.0f} | {best['`pydfs parse`'] / seconds:.2f} × |")
    calls = timeit.repeat(lambda: parser("We sold the boat."), number=2000, repeat=3)
    print(f"\nOne short sentence from Python takes {min(calls) / 2:.3f} ms.")


if __name__ == "__main__":
    main()
