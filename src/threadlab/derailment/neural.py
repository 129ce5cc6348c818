"""Training and testing a neural forecaster over seeds and folds, resumably."""

from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from torch import Tensor, nn

from threadlab.core.progress import progress
from threadlab.core.writing import write_whole
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows
from threadlab.derailment.objective import forecast_loss, prefix_scores
from threadlab.derailment.protocols import Fold, Scores, folds, raise_alarms, separation
from threadlab.derailment.settings import Fitting
from threadlab.derailment.stored import store
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.training import fit


def model_file(seed: int, fold: Fold) -> str:
    return f"seed-{seed}-fold-{fold.number}.safetensors"


def train_forecaster(
    model: nn.Module,
    inputs: Sequence[Any],
    derails: "pd.Series[bool]",
    fold: Fold,
    alpha: float | None,
    training: TrainingSettings,
    seed: int,
    checkpoint: Path | None = None,
    joined: bool = False,
) -> Callable[[Rows], Scores]:
    """Fit `model` on a fold, and return its forecast."""
    labels = derails.to_numpy()

    def loss(rows: list[int]) -> Tensor:
        # A joined prefix holds all that came before it, so the last one is the whole context.
        batch = [inputs[row][-1:] if joined else inputs[row] for row in rows]
        logits = model(batch)
        sizes = torch.tensor([len(own) for own in batch], device=logits.device)
        return forecast_loss(logits, sizes, torch.tensor(labels[rows], device=logits.device), alpha)

    def forecast(rows: Rows) -> Scores:
        return prefix_scores(model, [inputs[row] for row in rows], alpha)

    def validate() -> float:
        return separation(forecast(fold.validation), labels[fold.validation])

    fit(model, fold.fit.tolist(), loss, validate, training, seed, checkpoint)
    return forecast


def cross_fit(
    test: str,
    conversations: pd.DataFrame,
    inputs: Sequence[Any],
    build: Callable[[int, Fold], nn.Module],
    settings: Fitting,
    splits: SplitSettings,
    scratch: Path,
    models: Path,
    alpha: float | None = None,
    joined: bool = False,
    **facts: Any,
) -> pd.DataFrame:
    """Predictions of a model per seed and fold; the models go to the folder `models`.

    Finished fits and the checkpoint of the current one wait in `scratch` for a job that is killed.
    """
    parts = []
    fits = list(product(range(settings.seeds), folds(conversations, splits)))
    for seed, fold in progress(fits, "fits"):
        name = model_file(seed, fold)
        finished, checkpoint = scratch / f"{name}.parquet", scratch / f"checkpoint-{name}"
        if not (finished.exists() and (scratch / "models" / name).exists()):
            torch.manual_seed(seed)
            model = build(seed, fold)
            derails, training = conversations["derails"], settings.training
            forecast = train_forecaster(
                model, inputs, derails, fold, alpha, training, seed, checkpoint, joined
            )
            rows, threshold = raise_alarms(test, conversations, fold, forecast, splits)
            described = {"settings": settings.model_dump(), "threshold": threshold, **facts}
            store(scratch / "models" / name, model, **described)
            write_whole(finished, rows.assign(seed=seed).to_parquet())
            checkpoint.unlink(missing_ok=True)
        parts.append(pd.read_parquet(finished))
    (scratch / "models").rename(models)
    return pd.concat(parts)
