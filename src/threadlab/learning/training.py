"""The one training loop: groups of seeds, mixed precision, early stopping and resuming."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.func import functional_call
from torch.optim import AdamW

from threadlab.core.progress import progress
from threadlab.core.writing import whole_file
from threadlab.corpora.splits import Rows
from threadlab.encoders.device import pick_dtype
from threadlab.learning.layers import Dropout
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


def epoch_order(sizes: Rows, epoch: int, random: np.random.Generator) -> Rows:
    """Shuffle the positions of examples that have these `sizes`.

    The sizes come in an order that depends on the `epoch` alone, and `random` decides which example
    of that size takes each place. So every seed has an order of its own, which is as random as any,
    and yet the seeds' batches have the same shapes.
    """
    pattern, own = np.random.default_rng(epoch).permutation(sizes), random.permutation(len(sizes))
    order = np.empty_like(own)
    order[pattern.argsort(kind="stable")] = own[sizes[own].argsort(kind="stable")]
    return order


def as_one(models: Sequence[nn.Module]) -> Callable[..., Any]:
    """Return a function that calls `models` as one network, made of the layers in `layers`.

    Its input is their batches one after another. They share the buffers of the first.
    """
    if len(models) == 1:
        return models[0]
    own = [dict(model.named_parameters()) for model in models]

    def call(*inputs: Any) -> Any:
        stacked = {name: torch.stack([weights[name] for weights in own]) for name in own[0]}
        return functional_call(models[0], stacked, inputs, tie_weights=False)

    return call


def train[Model: nn.Module, Example](
    models: Mapping[int, Model],
    examples: Sequence[Example],
    loss: Callable[[Any, list[Example]], Tensor],
    validate: Callable[[Model], float],
    settings: TrainingSettings,
    checkpoint: Path | None = None,
    sizes: Sequence[int] | None = None,
) -> None:
    """Train `models`, which are given by seed, and leave each with its best epoch's weights.

    `loss` calls the network that it is given, and returns the mean over a batch's examples.
    `validate` is higher for a better model. Several models are trained `as_one`, for which `sizes`
    must give the length of each example. Each still has its own batches, dropout and early stop,
    and so ends as it would alone, but for rounding.

    Each epoch seeds its own randomness, so a run resumed from `checkpoint` equals one that never
    stopped. A model that fine-tunes a pretrained encoder follows `warm_up_and_decay`.
    """
    everything = nn.ModuleDict({str(seed): model for seed, model in models.items()})
    trained = {name: value for name, value in everything.named_parameters() if value.requires_grad}
    device, tunes = next(iter(trained.values())).device, any(map(is_pretrained, trained))
    rates = {False: settings.learning_rate, True: settings.encoder_learning_rate}
    groups = [
        {"params": [trained[name] for name in trained if is_pretrained(name) == pretrained]}
        for pretrained in rates
    ]
    optimiser = AdamW(groups, weight_decay=settings.weight_decay, fused=True)
    parameters = {seed: list(model.parameters()) for seed, model in models.items()}
    mixed = pick_dtype(settings.precision, device) == torch.bfloat16
    history = np.full((len(models), settings.epochs), np.nan)  # Each seed's validation scores.
    best = {seed: dict[str, Tensor]() for seed in models}
    if checkpoint and checkpoint.exists():
        history = _restore(checkpoint, everything, optimiser, best)
    saved, scores = time.monotonic(), dict(zip(models, history, strict=True))
    lengths = np.asarray(sizes or [0] * len(examples))
    steps = math.ceil(len(examples) / settings.batch_size)
    for epoch in progress(range(np.isfinite(history).any(0).sum(), settings.epochs), "epochs"):
        going = [
            s for s in models if not epoch or epoch - np.nanargmax(scores[s]) <= settings.patience
        ]
        if not going:
            break
        generators = [np.random.default_rng([seed, epoch]) for seed in going]
        for random in generators:  # Only a lone model may use torch's generator, as encoders do.
            torch.manual_seed(int(random.integers(2**31)))
        orders = np.stack([epoch_order(lengths, epoch, random) for random in generators])
        network = as_one([models[seed].train() for seed in going])
        for layer in models[going[0]].modules():
            if isinstance(layer, Dropout):
                layer.generators = generators
        batches = np.array_split(orders, steps, axis=1)
        for step, batch in enumerate(progress(batches, "batches"), epoch * steps):
            optimiser.zero_grad()
            size = batch.shape[1]
            for part in np.array_split(batch, min(settings.accumulation, size), axis=1):
                with torch.autocast(device.type, torch.bfloat16, mixed):
                    mean = loss(network, [examples[n] for n in part.ravel().tolist()])
                torch.autograd.backward(mean * part.size / size)  # The sum of the seeds' means.
            for seed in going:
                nn.utils.clip_grad_norm_(parameters[seed], 1.0, error_if_nonfinite=True)
            share = warm_up_and_decay(step, steps * settings.epochs) if tunes else 1
            for group, rate in zip(optimiser.param_groups, rates.values(), strict=True):
                group["lr"] = rate * share
            optimiser.step()
        for seed in going:
            with torch.no_grad():
                scores[seed][epoch] = validate(models[seed].eval())
            if np.nanargmax(scores[seed]) == epoch:
                best[seed] = learned_weights(models[seed])
        if checkpoint and time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS:
            _save(checkpoint, everything, optimiser, history, best)
            saved = time.monotonic()
    for seed, model in models.items():
        load_learned(model.eval(), best[seed])


def _save(
    path: Path, models: nn.Module, optimiser: AdamW, history: Any, best: dict[int, Weights]
) -> None:
    parts = {"model": learned_weights(models), **optimiser.state_dict()["state"]}
    parts |= {f"best{seed}": weights for seed, weights in best.items()}
    tensors = {f"{p}/{name}": value.cpu() for p in parts for name, value in parts[p].items()}
    with whole_file(path) as partial:  # A copy of the file in memory could take gigabytes.
        save_file(tensors | {"history": torch.tensor(history)}, partial)


def _restore(path: Path, models: nn.Module, optimiser: AdamW, best: dict[int, Weights]) -> Any:
    """Put a checkpoint's state into the last three arguments, and return its validation scores."""
    tensors = load_file(path)
    history = tensors.pop("history").numpy().copy()
    parts: dict[str, Weights] = {}
    for key, value in tensors.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = value if part == "model" else value.clone()
    load_learned(models, parts["model"])
    state = {int(part): moments for part, moments in parts.items() if part.isdigit()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    best.update({seed: parts[f"best{seed}"] for seed in best})
    return history
