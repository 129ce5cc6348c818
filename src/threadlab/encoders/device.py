"""The one place that chooses a device for torch, and a floating-point type on it."""

import torch

from threadlab.encoders.settings import Precision

BATCH_TOKENS = {"cpu": 1024, "cuda": 8192}


def pick_device() -> torch.device:
    """Return the GPU that this job was given, or the CPU if it has none."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def pick_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Return the dtype for a `precision` of `fp32`, `bf16` or `auto`.

    `auto` is bf16 only where the hardware supports it, because emulated bf16 is slower than fp32.
    """
    if precision != "auto":
        return torch.bfloat16 if precision == "bf16" else torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def float_precision(precision: Precision) -> Precision:
    """Return what an encoder's `precision` means for layers that torch runs on this device."""
    return "bf16" if pick_dtype(precision, pick_device()) == torch.bfloat16 else "fp32"
