"""Training neural forecasters on one fold."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from threadlab.corpora.splits import Rows
from threadlab.derailment.models.objective import forecast_loss, prefix_scores
from threadlab.derailment.protocol import Scores, separation
from threadlab.derailment.settings import Fitting
from threadlab.derailment.stored import store
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.training import train


def train_forecasters(
    models: Mapping[int, nn.Module],
    inputs: Sequence[Any],
    derails: pd.Series[bool],
    fold: Fold,
    settings: Fitting,
    checkpoint: Path | None = None,
    alpha: float | None = None,
    joined: bool = False,
    **facts: Any,
) -> list[Scorer]:
    """Train each seed's model on a fold, and stop it when its validation AUROC no longer rises.

    `inputs` has what a model reads of each conversation. `alpha` is as in `forecast_loss`, and
    `joined` says that each input is of a whole prefix. `facts` are stored with the weights.
    """
    labels = derails.to_numpy()
    # A joined prefix holds all that came before it, so the last one is the whole context.
    taught = [own[-1:] for own in inputs] if joined and alpha is None else inputs
    sizes = np.array(list(map(len, taught)))

    def loss(network: nn.Module, rows: list[int]) -> Tensor:
        logits = network([taught[row] for row in rows])
        known = (torch.tensor(values[rows], device=logits.device) for values in (sizes, labels))
        return forecast_loss(logits, next(known), next(known), alpha)

    def score(model: nn.Module, rows: Rows) -> Scores:
        return prefix_scores(model, [inputs[row] for row in rows])

    def validate(model: nn.Module) -> float:
        return separation(score(model, fold.validation), labels[fold.validation])

    def save(model: nn.Module, path: Path, threshold: float | None) -> None:
        store(path, model, settings=settings.model_dump(), threshold=threshold, **facts)

    rows = fold.fit.tolist()
    train(models, rows, loss, validate, settings.training, checkpoint, sizes[rows].tolist())
    return [Scorer(partial(score, model), store=partial(save, model)) for model in models.values()]
