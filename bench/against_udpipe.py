"""Time the whole `pydfs parse` command against UDPipe's greedy parse calls, in turns on one core.

The files are repeated to at least --words words. UDPipe has no start-up to spread, so it parses
one copy of them in each turn.
"""

import argparse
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


def pydfs_seconds(source: Path, flags: list[str]) -> float:
    command = [sys.executable, "-m", "pydfs", "parse", source.name, "-o", "out", "--threads", "1"]
    start = time.perf_counter()
    subprocess.run([*command, *flags], check=True, cwd=source.parent)
    seconds = time.perf_counter() - start
    source.with_name("out").unlink()
    return seconds


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("udpipe_model")
    cli.add_argument("files", nargs="+", help="tagged CoNLL-U")
    cli.add_argument("--model", type=Path, help="(default: the English model)")
    cli.add_argument("--words", type=int, default=1_000_000)
    cli.add_argument("--turns", type=int, default=5)
    options = cli.parse_args()
    peer = udpipe.Model.load(options.udpipe_model)
    if peer is None:
        sys.exit(f"{options.udpipe_model}: not a UDPipe model")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    sentences = [sentence for path in options.files for sentence in pydfs.read_conllu(path)]
    conllu, words = "".join(s.to_conllu() for s in sentences), sum(map(len, sentences))
    copies = math.ceil(options.words / words)
    flags = ["-m", str(options.model.resolve())] if options.model else []
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.conllu")
        source.write_text(conllu * copies, "utf-8")
        for _ in range(options.turns):
            ours = words * copies / pydfs_seconds(source, flags)
            theirs = words / udpipe_seconds(peer, conllu)
            ratios.append(ours / theirs)
            print(f"words a second: pydfs {ours:9,.0f}  UDPipe {theirs:7,.0f}  {ratios[-1]:5.1f} x")
    print(f"median on {words * copies:,} words: {statistics.median(ratios):.1f} x")


if __name__ == "__main__":
    main()
