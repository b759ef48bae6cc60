"""Run a build from the command line."""

import logging
import sys
from collections.abc import Callable

import torch

from pydfs import InputError, ModelError


def run_build(build: Callable[[], None], threads: int | None) -> int:
    """Log the build's progress, and return its exit status."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("pydfs").setLevel(logging.INFO)
    torch.set_num_threads(threads or torch.get_num_threads())
    try:
        build()
    except (InputError, ModelError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0
