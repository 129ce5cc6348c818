"""The hierarchical forecaster in any of its conditions, and the concatenation baseline."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from threadlab.derailment.models.inputs import shared_inputs
from threadlab.derailment.models.network import Hierarchical
from threadlab.derailment.models.neural import train_forecasters
from threadlab.derailment.settings import Recipe
from threadlab.derailment.stored import restore
from threadlab.learning.model import Fold, Scorer, model_file
from threadlab.learning.training import Weights


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seeds: Sequence[int],
    recipe: Recipe,
    vectors: Path | None = None,
    pretrained: Path | None = None,
    trained: Path | None = None,
    checkpoint: Path | None = None,
    network: type[Hierarchical] = Hierarchical,
) -> list[Scorer]:
    """Train the model that `recipe` describes, on frozen `vectors` or else through the encoder.

    It starts from scratch, from the folder of models that were `pretrained` on reply structure,
    or from the folder of models that were `trained` on the same folds.
    """
    inputs = shared_inputs(items, recipe, vectors, recipe.joined)

    def start(seed: int) -> Weights | None:
        if trained:
            return restore(trained / model_file(seed, fold.number))[0]
        return restore(pretrained / model_file(seed, 0))[0] if pretrained else None

    return train_forecasters(
        inputs.models(fold.fit, {seed: start(seed) for seed in seeds}, bool(trained), network),
        inputs.conversations,
        items["derails"],
        fold,
        recipe.model_copy(update={"encoder": inputs.encoding}),
        checkpoint,
        recipe.alpha,
        recipe.joined,
    )
