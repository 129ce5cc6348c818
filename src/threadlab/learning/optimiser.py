"""torch's fused AdamW step, called directly.

Its `Optimizer` class imports the compiler, which takes longer than many of our jobs.
"""

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from threadlab.learning.settings import TrainingSettings

KINDS = ("mean", "square", "steps")


def is_pretrained(name: str) -> bool:
    """Return whether the parameter called `name` is part of a pretrained encoder."""
    return "encoder" in name.split(".")


class AdamW:
    """The AdamW optimiser. Parameters of a submodule `encoder` use the encoder's learning rate."""

    def __init__(self, model: nn.Module, settings: TrainingSettings) -> None:
        self.settings = settings
        self.parameters = {
            name: parameter
            for name, parameter in model.named_parameters()
            if parameter.requires_grad
        }
        self.state: dict[str, Tensor] = {
            f"{kind}/{name}": parameter.new_zeros(() if kind == "steps" else parameter.shape)
            for name, parameter in self.parameters.items()
            for kind in KINDS
        }

    @torch.no_grad()
    def step(self, share: float) -> None:
        """Update every parameter that has a gradient, at this `share` of its learning rate."""
        rates = {False: self.settings.learning_rate, True: self.settings.encoder_learning_rate}
        for pretrained, rate in rates.items():
            gradients = {
                name: parameter.grad
                for name, parameter in self.parameters.items()
                if parameter.grad is not None and is_pretrained(name) == pretrained
            }
            means, squares, steps = (
                [self.state[f"{k}/{name}"] for name in gradients] for k in KINDS
            )
            adamw(
                [self.parameters[name] for name in gradients],
                list(gradients.values()),
                means,
                squares,
                [],
                steps,
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.999,
                lr=rate * share,
                weight_decay=self.settings.weight_decay,
                eps=1e-8,
                maximize=False,
            )
