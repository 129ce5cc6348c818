"""Which precision a frozen encoder computes in, decided without torch where there is no GPU."""

import os
import shutil

from threadlab.encoders.settings import Precision


def frozen_precision(precision: Precision) -> Precision:
    """Resolve `auto`: int8 on a CPU, and on a GPU bf16 where it computes in that, or else fp32."""
    if precision != "auto":
        return precision
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "" or not shutil.which("nvidia-smi"):
        return "int8"
    from threadlab.encoders.device import float_precision, pick_device

    return "int8" if pick_device().type == "cpu" else float_precision(precision)
