"""Many clients against `pydfs serve`, which this starts on the loopback address.

TEXT has a short text on each line. Every reply must be what parsing that text directly gives.
"""

import argparse
import contextlib
import http.client
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import pydfs
from pydfs._io.input import open_input

ROUNDS = 5


@contextlib.contextmanager
def running_server(model: str) -> Iterator[tuple[int, int]]:
    """Yield the server's port and process id."""
    command = [sys.executable, "-m", "pydfs", "serve", "-m", model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield int(server.stderr.readline().rpartition(":")[2]), server.pid
        finally:
            server.terminate()


def resident_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text("utf-8")
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def ask(port: int, texts: list[str]) -> list[tuple[float, bytes]]:
    """One client's requests in turn: the seconds that each took, and the reply."""
    answers = []
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for text in texts:
            body = urlencode({"data": text, "tokenizer": "", "tagger": "", "parser": ""}).encode()
            start = time.perf_counter()
            connection.request("POST", "/process", body)
            reply = connection.getresponse().read()
            answers.append((time.perf_counter() - start, reply))
    return answers


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("text", metavar="TEXT", help="File with a short text on each line.")
    cli.add_argument("--model", default="en", help="Model to serve (default: %(default)s).")
    cli.add_argument("--clients", type=int, default=32, help="Number of concurrent clients.")
    cli.add_argument("--requests", type=int, default=10_000, help="Total number of requests.")
    options = cli.parse_args()
    with open_input(options.text) as read:
        lines = list(filter(None, b"".join(iter(read, b"")).decode().splitlines()))
    texts = [lines[number % len(lines)] for number in range(options.requests)]
    parser = pydfs.load(options.model)

    print(
        "| Requests | Equal to `parse` | A second | Words a second | Median | Slowest 1% | Memory |"
    )
    print("| ---: " * 7 + "|")
    with (
        running_server(options.model) as (port, process),
        ThreadPoolExecutor(options.clients) as pool,
    ):
        for part in (texts[number::ROUNDS] for number in range(ROUNDS)):
            shares = [part[client :: options.clients] for client in range(options.clients)]
            start = time.perf_counter()
            answers = [
                one for share in pool.map(ask, [port] * len(shares), shares) for one in share
            ]
            seconds = time.perf_counter() - start
            expected = [parser(text) for share in shares for text in share]
            equal = sum(
                json.loads(reply)["result"] == document.to_conllu()
                for (_, reply), document in zip(answers, expected, strict=True)
            )
            words = sum(len(sentence) for document in expected for sentence in document)
            waits = sorted(1000 * wait for wait, _ in answers)
            print(
                f"| {len(part):,} | {equal:,} | {len(part) / seconds:,.0f} "
                f"| {words / seconds:,.0f} "
                f"| {waits[len(waits) // 2]:.1f} ms | {waits[len(waits) * 99 // 100]:.1f} ms "
                f"| {resident_megabytes(process):.1f} MB |"
            )
            if equal < len(part):
                sys.exit("some replies differ")


if __name__ == "__main__":
    main()
