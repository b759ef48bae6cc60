"""All that the Python code does differently from one system to another."""

import contextlib
import functools
import math
import os
import select
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

BROKEN_PIPE_STATUS = 141  # what a shell reports after SIGPIPE, which Windows does not have
_DESCRIPTORS = "/proc/self/fd"


@functools.cache
def _quota() -> float:
    return min(cpu_quotas(), default=math.inf)


def usable_cores() -> int:
    """Count the cores that this process may use, within its container's CPU quota."""
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    return math.ceil(min(cores, _quota()))


def cpu_quotas(root: Path = Path("/")) -> Iterator[float]:
    """Yield the CPU quota, in cores, of this process's Linux control group and its ancestors."""
    try:
        groups = (root / "proc/self/cgroup").read_text("utf-8", "surrogateescape").splitlines()
    except OSError:
        return
    for _, controllers, name in (line.split(":", 2) for line in groups):
        if controllers and "cpu" not in controllers.split(","):
            continue
        top = root / "sys/fs/cgroup" / ("cpu" if controllers else "")
        files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents):
            with contextlib.suppress(OSError, ValueError):  # No limit is "max", or -1.
                text = b" ".join((top / folder / file).read_bytes() for file in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield quota / period


def widen_pipe(file: IO[bytes], size: int) -> None:
    """Enlarge a pipe's buffer, since larger blocks parse faster. Only Linux allows this."""
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError, ValueError):
            fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, size)


def has_input(file: IO[bytes], timeout: float) -> bool:
    """Whether a read would return within that many seconds."""
    try:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            return True
        if sys.platform == "win32":
            import _winapi
            import msvcrt

            handle = msvcrt.get_osfhandle(file.fileno())
            if file.isatty():
                return False
            if not _winapi.PeekNamedPipe(handle)[0]:
                time.sleep(timeout)
            return bool(_winapi.PeekNamedPipe(handle)[0])
        return bool(select.select([file], [], [], timeout)[0])
    except (OSError, ValueError):
        return True


def open_nameless(folder: Path) -> IO[bytes] | None:
    """Open an unnamed temporary file, which a kill cannot leave behind. None if unsupported."""
    if sys.platform == "linux" and Path(_DESCRIPTORS).is_dir():
        with contextlib.suppress(OSError):
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def give_name(nameless: IO[bytes], path: Path) -> None:
    # Any directory descriptor makes Python call linkat, which follows the link.
    os.link(f"{_DESCRIPTORS}/{nameless.fileno()}", path, src_dir_fd=nameless.fileno())
