"""The hierarchical forecaster in any of its conditions, and the concatenation baseline."""

from pathlib import Path

import pandas as pd
import torch

from threadlab.derailment.models.inputs import shared_inputs
from threadlab.derailment.models.network import Hierarchical
from threadlab.derailment.models.neural import train_forecaster
from threadlab.derailment.settings import Recipe
from threadlab.derailment.stored import restore
from threadlab.learning.model import Fold, Scorer, model_file


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    recipe: Recipe,
    vectors: Path | None = None,
    pretrained: Path | None = None,
    trained: Path | None = None,
    checkpoint: Path | None = None,
    network: type[Hierarchical] = Hierarchical,
) -> Scorer:
    """Train the model that `recipe` describes, on frozen `vectors` or else through the encoder.

    It starts from scratch, from the folder of models that were `pretrained` on reply structure,
    or from the folder of models that were `trained` on the same folds.
    """
    inputs = shared_inputs(items, recipe, vectors, recipe.joined)
    torch.manual_seed(seed)
    start = None
    if trained:
        start = restore(trained / model_file(seed, fold.number))[0]
    elif pretrained:
        start = restore(pretrained / model_file(seed, 0))[0]
    return train_forecaster(
        inputs.model(fold.fit, start, same_data=bool(trained), network=network),
        inputs.conversations,
        items["derails"],
        fold,
        seed,
        recipe.model_copy(update={"encoder": inputs.encoding}),
        checkpoint,
        recipe.alpha,
        recipe.joined,
    )
