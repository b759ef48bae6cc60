"""Run the steps of training on threads, with a bar on a terminal and lines in the log elsewhere."""

import contextlib
import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from pydfs._base.threads import map_in_order

Result = TypeVar("Result")
_LINE_SECONDS = 30
_log = logging.getLogger("pydfs")


class _StoppedError(Exception):
    """Ends a worker after another step has failed or the user has interrupted."""


class _LoggedProgress:
    """Replaces the progress bar off a terminal: it logs a phase's progress now and then."""

    def __init__(self, name: str, total: int, unit: str) -> None:
        self._name, self._total, self._unit = name, total, unit
        self._done, self._due = 0, 0.0
        self.update(0)

    def update(self, amount: int) -> None:
        self._done += amount
        if time.monotonic() > self._due:
            _log.info(f"{self._name}: {self._done:,} of {self._total:,} {self._unit}")
            self._due = time.monotonic() + _LINE_SECONDS

    def close(self) -> None:
        pass


class Progress:
    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._stopped = False
        self._lock = threading.Lock()
        self._bar: Any = None

    @contextlib.contextmanager
    def phase(self, name: str, total: int, unit: str) -> Iterator[None]:
        if sys.stderr is not None and sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(desc=name, total=total, unit=f" {unit}", unit_scale=total > 9999)
        else:
            self._bar = _LoggedProgress(name, total, unit)
        try:
            yield
        finally:
            bar, self._bar = self._bar, None
            if bar is not None:
                bar.close()

    def advance(self, amount: int = 1) -> None:
        if self._stopped:
            raise _StoppedError
        with self._lock:
            if (bar := self._bar) is not None:
                bar.update(amount)

    def run(self, jobs: Sequence[Callable[[], Result]]) -> list[Result]:
        """Run independent jobs on threads, and return their results in order."""
        try:
            return list(map_in_order(lambda job: job(), jobs, self._threads))
        except BaseException:
            self._stopped = True
            raise
