"""`pydfs search` against `pydfs parse` on raw text, and against udapi on CoNLL-U, on one core each.

The CoNLL-U is the parse of TEXT. Each time is that of a whole process, start-up included.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Each pattern, and the same question about udapi's `node` and its `child`.
QUERIES = {
    "{lemma:sell} >obj {}=what": "node.lemma == 'sell' for child in node.children "
    "if child.deprel == 'obj'",
    "{word:/.*(ed|ing)/} >/nsubj.*|obj/ {}=what": "node.form.endswith(('ed', 'ing')) "
    "for child in node.children if child.deprel.startswith('nsubj') or child.deprel == 'obj'",
}
UDAPI = """
import collections, gc, udapi
gc.disable()
document = udapi.Document("parsed.conllu")
counts = collections.Counter(child.lemma for node in document.nodes if {})
for value, count in counts.items():
    print(count, value, sep="\\t")
"""


def time_commands(
    commands: list[list[str]], folder: str, repetitions: int
) -> tuple[list[float], list[bytes]]:
    """The best time of each command, and its output."""
    best, outputs = [float("inf")] * len(commands), [b""] * len(commands)
    for at, command in [*enumerate(commands)] * repetitions:
        start = time.perf_counter()
        outputs[at] = subprocess.check_output([sys.executable, *command], cwd=folder)
        best[at] = min(best[at], time.perf_counter() - start)
    return best, outputs


def pydfs(*arguments: str) -> list[str]:
    return ["-m", "pydfs", *arguments, "--threads", "1"]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("text", metavar="TEXT", type=Path, help="File of raw text to search.")
    cli.add_argument(
        "--turns", type=int, default=3, help="Number of repetitions (default: %(default)s)."
    )
    options = cli.parse_args()
    text = str(options.text.resolve())
    print("| Input | Pattern | Matches | Seconds | Baseline | Its seconds | Speed against it |")
    print("| --- | --- | ---: | ---: | --- | ---: | ---: |")

    def show(source: str, pattern: str, matches: int, baseline: str, times: list[float]) -> None:
        shown, (ours, theirs) = pattern.replace("|", "\\|"), times
        print(
            f"| {source} | `{shown}` | {matches:,} | {ours:.2f} | {baseline} | {theirs:.2f} "
            f"| {theirs / ours:.2f} × |"
        )

    with tempfile.TemporaryDirectory() as folder:
        for pattern, question in QUERIES.items():
            commands = [pydfs("search", pattern, text), pydfs("parse", text, "-o", "parsed.conllu")]
            times, (lines, _) = time_commands(commands, folder, options.turns)
            show("Raw text", pattern, lines.count(b"\n"), "`parse`", times)
            count = pydfs("search", pattern, "parsed.conllu", "--count", "what.lemma")
            times, (ours, theirs) = time_commands(
                [count, ["-c", UDAPI.format(question)]], folder, options.turns
            )
            if sorted(ours.splitlines()) != sorted(theirs.splitlines()):
                raise SystemExit(f"pydfs and udapi disagree on {pattern}")
            matches = sum(int(line.split()[0]) for line in ours.splitlines())
            show("CoNLL-U", pattern, matches, "udapi", times)


if __name__ == "__main__":
    main()
