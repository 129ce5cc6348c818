"""Training a neural forecaster on one fold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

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


def train_forecaster(
    model: nn.Module,
    inputs: Sequence[Any],
    derails: pd.Series[bool],
    fold: Fold,
    seed: int,
    settings: Fitting,
    checkpoint: Path | None = None,
    alpha: float | None = None,
    joined: bool = False,
    **facts: Any,
) -> Scorer:
    """Train `model` on a fold, and stop when its validation AUROC no longer rises.

    `inputs` has what the model reads of each conversation. `alpha` is as in `forecast_loss`, and
    `joined` says that each input is of a whole prefix. `facts` are stored with the weights.
    """
    labels = derails.to_numpy()

    def loss(rows: list[int]) -> Tensor:
        # A joined prefix holds all that came before it, so the last one is the whole context.
        batch = [inputs[row][-1:] if joined and alpha is None else inputs[row] for row in rows]
        logits = model(batch)
        sizes = torch.tensor([len(conversation) for conversation in batch], device=logits.device)
        return forecast_loss(logits, sizes, torch.tensor(labels[rows], device=logits.device), alpha)

    def score(rows: Rows) -> Scores:
        return prefix_scores(model, [inputs[row] for row in rows])

    def validate() -> float:
        return separation(score(fold.validation), labels[fold.validation])

    def save(path: Path, threshold: float | None) -> None:
        store(path, model, settings=settings.model_dump(), threshold=threshold, **facts)

    train(model, fold.fit.tolist(), loss, validate, settings.training, seed, checkpoint)
    return Scorer(score, store=save)
