"""The share of a run that one thread does alone, for each input format, and what that allows.

That thread reads, cuts and writes while the others parse. So the speed-up on many cores is at most
the run's whole CPU time over that thread's.
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from speed_inputs import write_inputs
from tables import print_table

_CORES = (16, 64)


def write_formats(folder: Path, texts: list[str], words: int) -> dict[str, str]:
    """Write the same text in each format, and return the files' names by their titles."""
    write_inputs(folder, texts, words)
    paragraphs = (folder / "corpus.txt").read_text("utf-8").split("\n\n")
    records = [{"id": number, "text": text} for number, text in enumerate(paragraphs)]
    (folder / "corpus.jsonl").write_text("".join(json.dumps(one) + "\n" for one in records))
    with (folder / "corpus.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "text"])
        writer.writeheader()
        writer.writerows(records)
    _parse(folder, "corpus.txt", "--to", "vrt")
    (folder / "out").rename(folder / "corpus.vrt")
    titles = ("Raw text", "Tagged CoNLL-U", "JSON lines", "CSV", "Vertical")
    suffixes = ("txt", "conllu", "jsonl", "csv", "vrt")
    return {title: f"corpus.{suffix}" for title, suffix in zip(titles, suffixes, strict=True)}


def _parse(folder: Path, *arguments: str) -> dict[str, float]:
    (folder / "out").unlink(missing_ok=True)
    command = [sys.executable, "-m", "pydfs", "parse", *arguments, "-o", "out", "--stats", "stats"]
    subprocess.run(command, cwd=folder, check=True, stderr=subprocess.DEVNULL)
    stats: dict[str, float] = json.loads((folder / "stats").read_text())
    return stats


def measure(folder: Path, name: str, repetitions: int) -> tuple[object, ...]:
    speed_ups, shares, nanoseconds = [], [], []
    for _ in range(repetitions):
        one, two = (_parse(folder, name, "--threads", threads) for threads in "12")
        speed_ups.append(one["seconds"] / two["seconds"])
        shares.append(two["serial_seconds"] / one["seconds"])
        nanoseconds.append(1e9 * two["serial_seconds"] / two["words"])
    share = statistics.median(shares)
    return (
        f"{statistics.median(speed_ups):.2f} ×",
        f"{statistics.median(nanoseconds):.0f}",
        f"{share:.1%}",
        *(f"{min(cores, 1 / share):.0f} ×" for cores in _CORES),
    )


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("texts", nargs="+", metavar="TEXT", help="English, a paragraph on each line.")
    cli.add_argument("--words", type=int, default=2_000_000, help="Number of words to parse.")
    cli.add_argument("--turns", type=int, default=3, help="Number of repetitions.")
    options = cli.parse_args()
    header = ["Input", "Two threads over one", "Serial ns a word", "Serial share"]
    header += [f"Limit on {cores} cores" for cores in _CORES]
    with tempfile.TemporaryDirectory() as name:
        files = write_formats(Path(name), options.texts, options.words)
        rows = ((title, *measure(Path(name), file, options.turns)) for title, file in files.items())
        print_table(header, rows)


if __name__ == "__main__":
    main()
