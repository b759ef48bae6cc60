"""`--enhanced`, `triples` and `collocations` against plain `parse`, on raw text and one core.

Each time is that of a whole process. The two commands of a pair take turns at running first.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMANDS = (["parse", "--enhanced"], ["triples"], ["collocations", "make"])


def seconds(command: list[str], text: Path, output: Path) -> float:
    arguments = [*command, str(text), "--threads", "1", "-o", str(output)]
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "pydfs", *arguments], check=True)
    return time.perf_counter() - start


def speed_ratio(command: list[str], text: Path, output: Path, goes_first: bool) -> float:
    if goes_first:
        own = seconds(command, text, output)
        return seconds(["parse"], text, output) / own
    baseline = seconds(["parse"], text, output)
    return baseline / seconds(command, text, output)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("text", metavar="TEXT", type=Path, help="File of English raw text.")
    cli.add_argument(
        "--turns", type=int, default=7, help="Number of repetitions (default: %(default)s)."
    )
    options = cli.parse_args()
    print("| Command | Median speed, against `parse` | Range |\n| --- | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            ratios = [
                speed_ratio(command, options.text, Path(folder, "output"), turn % 2 == 0)
                for turn in range(options.turns)
            ]
            print(
                f"| `{' '.join(command)}` | {statistics.median(ratios):.2f} × "
                f"| {min(ratios):.2f} to {max(ratios):.2f} |"
            )


if __name__ == "__main__":
    main()
