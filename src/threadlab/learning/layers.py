"""Our variants of torch's layers: a quicker dropout, and recurrent layers that stay in fp32.

Under autocast, cuDNN runs a recurrent layer in fp16, whichever type was asked for. Small gradients
then round to zero, since we do not scale the loss.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


class GRU(nn.GRU):
    """A GRU that autocast leaves in fp32."""

    def forward(self, inputs: Tensor, state: Tensor | None = None) -> Any:  # type: ignore[override]
        with torch.autocast(inputs.device.type, enabled=False):
            return super().forward(inputs.float(), None if state is None else state.float())


class LSTM(nn.LSTM):
    """An LSTM that autocast leaves in fp32."""

    def forward(self, inputs: Tensor) -> Any:  # type: ignore[override]
        with torch.autocast(inputs.device.type, enabled=False):
            return super().forward(inputs.float())


LEVELS = 2**16
VALUES_PER_DRAW = 4


class Dropout(nn.Dropout):
    """As `nn.Dropout`, but one 64-bit random number decides on four values, with 16 bits each.

    On a CPU, torch's own takes a quarter of a small network's time.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p and input.is_cpu):
            return super().forward(input)
        draws = torch.empty(-(-input.numel() // VALUES_PER_DRAW), dtype=torch.int64)
        levels = draws.random_(-(2**63), None).numpy().view(np.int16)[: input.numel()]
        # NumPy compares and converts several times as fast as torch.
        kept = levels >= min(round(self.p * LEVELS), LEVELS - 1) - LEVELS // 2
        mask = torch.from_numpy(kept.astype(np.float32)).to(input.dtype).div_(1 - self.p)
        return input * mask.view(input.shape)
