"""Lazy, order-preserving maps over a thread pool."""

import collections
import contextlib
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from pydfs._base.platform import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_THREADS = 256
_BATCH_SIZE = 1 << 20  # bytes of CoNLL-U: nearly as many words as the core takes at once


def thread_count(threads: int | None) -> int:
    """None means every core that this process may use."""
    if threads is None:
        threads = usable_cores()
    if threads < 1:
        raise ValueError(f"threads must be 1 or more, not {threads}")
    return min(threads, _MAX_THREADS)


@contextlib.contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """KeyboardInterrupt can leave one of a pool's locks held, and Python then never exits."""
    import signal  # As with the pool itself, pydfs starts sooner without it.

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    received: list[int] = []
    signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if received:
            raise KeyboardInterrupt


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like ``map``. If ``items`` raises, the results before that point still come out."""
    if threads == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor
    from queue import SimpleQueue

    # Each future is put in its queue when done. Ctrl-C can safely end the wait for a queue.
    pending: collections.deque[SimpleQueue[Future[Result]]] = collections.deque()
    pool = ThreadPoolExecutor(threads)
    source = iter(items)
    failure = None
    try:
        while True:
            done: SimpleQueue[Future[Result]] = SimpleQueue()
            try:
                item = next(source)
                with _ctrl_c_deferred():
                    pool.submit(work, item).add_done_callback(done.put)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            pending.append(done)
            if len(pending) > 2 * threads:
                yield pending.popleft().get().result()
        while pending:
            yield pending.popleft().get().result()
        if failure is not None:
            raise failure
    finally:
        with _ctrl_c_deferred():
            pool.shutdown(wait=False, cancel_futures=True)
            del pool  # Its finalizers would swallow a KeyboardInterrupt.


def map_batches(
    work: Callable[[list[Item]], Iterable[Result]],
    items: Iterable[Item],
    size: Callable[[Item], int],
    threads: int,
) -> Iterator[Result]:
    """Like `map_in_order`, for work that takes many items at a time."""
    return itertools.chain.from_iterable(map_in_order(work, batches(items, size), threads))


def batches(
    items: Iterable[Item], size: Callable[[Item], int], limit: int = _BATCH_SIZE
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    total = 0
    try:
        for item in items:
            total += size(item)
            batch.append(item)
            if total >= limit:
                yield batch
                batch, total = [], 0
    except Exception:
        yield batch  # What was read before the error is still processed.
        raise
    yield batch
