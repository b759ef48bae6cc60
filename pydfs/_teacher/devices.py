"""Choose the hardware that PyTorch runs on."""

import contextlib
from collections.abc import Iterator

import torch

from pydfs._base.errors import InputError


def choose_device(name: str | torch.device | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(f"PyTorch has no device {name!r} here; try --device cpu") from None
    if device.type == "cuda":
        # cuDNN's attention compiles a kernel for each shape, and every batch has a new one.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return device


@contextlib.contextmanager
def single_threaded() -> Iterator[int]:
    """Hold each PyTorch operation to one thread, and yield the number that it had."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)


@contextlib.contextmanager
def fast_products(device: torch.device) -> Iterator[None]:
    """On a CPU with bfloat16, round the factors of float32 products to it, which is faster.

    The setting is the whole process's, so only training and labelling use it.
    """
    precision = torch.get_float32_matmul_precision()
    if device.type == "cpu" and has_bfloat16(device):
        torch.set_float32_matmul_precision("medium")
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(precision)


def has_bfloat16(device: torch.device) -> bool:
    """Only hardware support counts, because emulated bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())


def has_int8(device: torch.device) -> bool:
    """On x86, int8 products are never slower than float32 ones, and much faster with VNNI."""
    return device.type == "cpu" and torch.backends.cpu.get_cpu_capability().startswith("AVX")
