"""Lazy, order-preserving maps over a thread pool."""

import collections
import itertools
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


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like ``map``. If ``items`` raises, the results before that point still come out."""
    if threads == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: collections.deque[Future[Result]] = collections.deque()
    pool = ThreadPoolExecutor(threads)
    source = iter(items)
    failure = None
    try:
        while True:
            try:
                pending.append(pool.submit(work, next(source)))
            except Exception as error:
                failure = error
                break
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        if not isinstance(failure, StopIteration):
            raise failure
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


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
