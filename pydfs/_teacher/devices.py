"""Choose the hardware that PyTorch runs on."""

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


def has_bfloat16(device: torch.device) -> bool:
    """Only hardware support counts, because emulated bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
