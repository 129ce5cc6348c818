"""The one training loop: mixed precision, accumulation, early stopping and resuming."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import AdamW

from threadlab.core.progress import progress
from threadlab.core.writing import whole_file
from threadlab.encoders.device import pick_dtype
from threadlab.learning.settings import TrainingSettings

type Weights = dict[str, Tensor]

SECONDS_BETWEEN_CHECKPOINTS = 20.0
WARM_UP = 0.1  # The share of the planned steps over which fine-tuning's learning rates rise.


def is_pretrained(name: str) -> bool:
    """Return whether the parameter called `name` is part of a pretrained encoder."""
    return "encoder" in name.split(".")


def learned_weights(model: nn.Module) -> Weights:
    """Return a CPU copy of the model's state, without its frozen, pretrained parameters."""
    frozen = {name for name, value in model.named_parameters() if not value.requires_grad}
    state = model.state_dict()
    return {name: value.cpu().clone() for name, value in state.items() if name not in frozen}


def load_learned(model: nn.Module, weights: Weights) -> None:
    """Give `model` these `weights`. Only a pretrained encoder's may be absent, and none spare."""
    state = model.state_dict()
    model.load_state_dict({name: state[name] for name in state if is_pretrained(name)} | weights)


def warm_up_and_decay(step: int, steps: int) -> float:
    """Return the share of the learning rates for `step`, counted from 0, of `steps` in all.

    It rises in a straight line to 1, so that the large gradients of a new head do not spoil the
    pretrained weights, and then falls in a straight line towards 0.
    """
    rising = math.ceil(WARM_UP * steps)
    return min((step + 1) / rising, (steps - step) / (steps - rising + 1))


def train[Example](
    model: nn.Module,
    examples: Sequence[Example],
    loss: Callable[[list[Example]], Tensor],
    validate: Callable[[], float],
    settings: TrainingSettings,
    seed: int,
    checkpoint: Path | None = None,
) -> float:
    """Train `model`, leave it with its best epoch's weights, and return their validation score.

    `loss` is the mean over a batch's examples; `validate` is higher for a better model. Each epoch
    seeds its own randomness, so a run resumed from `checkpoint` equals one that never stopped.
    A model that fine-tunes a pretrained encoder follows `warm_up_and_decay`.
    """
    trained = {name: value for name, value in model.named_parameters() if value.requires_grad}
    parameters = list(trained.values())
    device, tunes = parameters[0].device, any(map(is_pretrained, trained))
    rates = {False: settings.learning_rate, True: settings.encoder_learning_rate}
    groups = [
        {"params": [trained[name] for name in trained if is_pretrained(name) == pretrained]}
        for pretrained in rates
    ]
    optimiser = AdamW(groups, weight_decay=settings.weight_decay, fused=True)
    mixed = pick_dtype(settings.precision, device) == torch.bfloat16
    history: list[float] = []
    best: Weights = {}
    if checkpoint and checkpoint.exists():
        history, best = _restore(checkpoint, model, optimiser)
    saved = time.monotonic()
    steps = math.ceil(len(examples) / settings.batch_size)
    for epoch in progress(range(len(history), settings.epochs), "epochs"):
        if history and epoch - np.argmax(history) > settings.patience:
            break
        random = np.random.default_rng([seed, epoch])
        torch.manual_seed(int(random.integers(2**31)))
        model.train()
        batches = np.array_split(random.permutation(len(examples)), steps)
        for step, batch in enumerate(progress(batches, "batches"), epoch * steps):
            optimiser.zero_grad()
            for part in np.array_split(batch, min(settings.accumulation, len(batch))):
                with torch.autocast(device.type, torch.bfloat16, mixed):
                    part_loss = loss([examples[n] for n in part.tolist()]) * len(part) / len(batch)
                torch.autograd.backward(part_loss)
            nn.utils.clip_grad_norm_(parameters, 1.0, error_if_nonfinite=True)
            share = warm_up_and_decay(step, steps * settings.epochs) if tunes else 1
            for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
                group["lr"] = rate * share
            optimiser.step()
        model.eval()
        with torch.no_grad():
            history.append(validate())
        if np.argmax(history) == epoch:
            best = learned_weights(model)
        if checkpoint and time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS:
            _save(checkpoint, model, optimiser, history, best)
            saved = time.monotonic()
    load_learned(model, best)
    model.eval()
    return max(history)


def _save(
    path: Path,
    model: nn.Module,
    optimiser: AdamW,
    history: list[float],
    best: Weights,
) -> None:
    tensors = {"history": torch.tensor(history, dtype=torch.float64)}
    tensors |= {f"model/{name}": value for name, value in learned_weights(model).items()}
    tensors |= {f"best/{name}": value for name, value in best.items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": value.cpu() for name, value in state.items()}
    with whole_file(path) as partial:  # A copy of the file in memory could take gigabytes.
        save_file(tensors, partial)


def _restore(path: Path, model: nn.Module, optimiser: AdamW) -> tuple[list[float], Weights]:
    tensors = load_file(path)
    history = tensors.pop("history").tolist()
    parts: dict[str, Weights] = {}
    for key, value in tensors.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = value if part == "model" else value.clone()
    load_learned(model, parts["model"])
    state = {int(part): moments for part, moments in parts.items() if part.isdigit()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return history, parts["best"]
