"""Time the whole `pydfs parse` command against UDPipe's greedy parse calls, in turns on one core.

The tagged files are repeated to a million words. UDPipe has no start-up to spread, so it parses
one copy of them in each turn. Raw text is never repeated: about a million words of it are taken.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from ufal import udpipe

import pydfs
from pydfs._input import open_input

WORDS = 1_000_000
BYTES_IN_WORD = 5.5


def udpipe_seconds(model: Any, conllu: str) -> float:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(conllu)
    sentences = []
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentence.unlinkAllNodes()
        sentences.append(sentence)
    start = time.process_time()
    parsed = [model.parse(sentence, "beam_search=1") for sentence in sentences]
    seconds = time.process_time() - start
    if not parsed or not all(parsed):
        sys.exit("UDPipe could not parse the files")
    return seconds


def pydfs_rate(source: Path, flags: list[str]) -> float:
    command = [sys.executable, "-m", "pydfs", "parse", source.name, "-o", "out", "--threads", "1"]
    start = time.perf_counter()
    subprocess.run([*command, "--stats", "stats", *flags], check=True, cwd=source.parent)
    seconds = time.perf_counter() - start
    source.with_name("out").unlink()
    return float(json.loads(source.with_name("stats").read_text())["words"] / seconds)


def sample_text(paths: list[str]) -> bytes:
    """Whole lines from the start of each file, each as a paragraph."""
    lines = []
    for path in paths:
        with open_input(path) as read:
            text = b"".join(iter(read, b""))
        lines += text[: int(WORDS * BYTES_IN_WORD / len(paths))].split(b"\n")[:-1]
    return b"\n\n".join(lines)


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("udpipe_model")
    cli.add_argument("files", nargs="+", help="tagged CoNLL-U")
    cli.add_argument("--raw-text", nargs="+", default=[], help="with a paragraph on each line")
    cli.add_argument("--models", nargs="+", type=Path, default=[], help="beside the English one")
    cli.add_argument("--turns", type=int, default=5)
    options = cli.parse_args()
    peer = udpipe.Model.load(options.udpipe_model)
    if peer is None:
        sys.exit(f"{options.udpipe_model}: not a UDPipe model")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    sentences = [sentence for path in options.files for sentence in pydfs.read_conllu(path)]
    conllu, words = "".join(s.to_conllu() for s in sentences), sum(map(len, sentences))
    inputs = {"tagged.conllu": conllu.encode() * math.ceil(WORDS / words)}
    inputs |= {"raw.txt": sample_text(options.raw_text)} if options.raw_text else {}
    models = {"default": [], **{path.name: ["-m", str(path.resolve())] for path in options.models}}
    theirs = []
    ours: dict[tuple[str, str], list[float]] = {(m, name): [] for name in inputs for m in models}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in inputs.items():
            Path(folder, name).write_bytes(content)
        for _ in range(options.turns):
            theirs.append(words / udpipe_seconds(peer, conllu))
            for (model, name), rates in ours.items():
                rates.append(pydfs_rate(Path(folder, name), models[model]))
    print("| Parser | Input | Words a second | Against UDPipe | Range |")
    print("| --- | --- | ---: | ---: | ---: |")
    for (model, name), rates in ({("UDPipe", "tagged.conllu"): theirs} | ours).items():
        ratios = [rate / baseline for rate, baseline in zip(rates, theirs, strict=True)]
        medians = f"{statistics.median(rates):,.0f} | {statistics.median(ratios):.1f} ×"
        print(f"| {model} | {name} | {medians} | {min(ratios):.1f} to {max(ratios):.1f} |")


if __name__ == "__main__":
    main()
