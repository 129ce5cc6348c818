"""One condition of the hierarchical model, or the concatenation baseline, on one test."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.derailment.hierarchical import Hierarchical
from threadlab.derailment.inputs import Inputs
from threadlab.derailment.neural import cross_fit, model_file
from threadlab.derailment.protocols import Fold
from threadlab.derailment.settings import Recipe
from threadlab.derailment.stored import restore
from threadlab.learning.predictions import write_predictions


def run(
    test: str,
    conversations: Path,
    recipe: Recipe,
    splits: SplitSettings,
    scratch: Path,
    predictions: Path,
    models: Path,
    vectors: Path | None = None,
    pretrained: Path | None = None,
    trained: Path | None = None,
) -> None:
    """Job: train from scratch, from `pretrained` on reply structure, or on from `trained`."""
    table = pd.read_parquet(conversations)
    inputs = Inputs(table, recipe, vectors, recipe.joined)

    def build(seed: int, fold: Fold) -> Hierarchical:
        if trained:
            return inputs.model(fold.fit, restore(trained / model_file(seed, fold))[0], True)
        if pretrained:
            return inputs.model(fold.fit, restore(pretrained / f"seed-{seed}.safetensors")[0])
        return inputs.model(fold.fit)

    rows = cross_fit(
        test,
        table,
        inputs.conversations,
        build,
        recipe,
        splits,
        scratch,
        models,
        recipe.alpha,
        recipe.joined,
    )
    rows = rows.assign(experiment=recipe.experiment, model=recipe.model)
    write_predictions([rows], "derailment", predictions)
