"""torch's fused AdamW step, called directly.

Its `Optimizer` class imports the compiler, which takes longer than many of our jobs.
"""

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from threadlab.learning.settings import TrainingSettings

KINDS = ("mean", "square", "steps")


class AdamW:
    """Parameters under `encoder.` have a learning rate of their own."""

    def __init__(self, model: nn.Module, settings: TrainingSettings) -> None:
        self.settings = settings
        self.parameters = {name: own for name, own in model.named_parameters() if own.requires_grad}
        self.state: dict[str, Tensor] = {
            f"{kind}/{name}": own.new_zeros(() if kind == "steps" else own.shape)
            for name, own in self.parameters.items()
            for kind in KINDS
        }

    @torch.no_grad()
    def step(self) -> None:
        rates = {False: self.settings.learning_rate, True: self.settings.encoder_learning_rate}
        for pretrained, rate in rates.items():
            moved = {
                name: own.grad
                for name, own in self.parameters.items()
                if own.grad is not None and name.startswith("encoder.") == pretrained
            }
            means, squares, steps = ([self.state[f"{k}/{name}"] for name in moved] for k in KINDS)
            adamw(
                [self.parameters[name] for name in moved],
                list(moved.values()),
                means,
                squares,
                [],
                steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=rate,
                weight_decay=self.settings.weight_decay,
                eps=1e-8,
                maximize=False,
            )
