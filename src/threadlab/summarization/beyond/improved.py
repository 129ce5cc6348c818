"""A candidate for the `improved` summarizer. No candidate is told the gold length."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from threadlab.learning.metrics import weighted_f1
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.out_of_fold import out_of_fold
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.combiner import cross_entropy
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Problem, Stack, Trainer, fold_trainer
from threadlab.learning.stacking.stored import storing
from threadlab.learning.threshold import DECIMALS, best_threshold, metric_at
from threadlab.summarization.beyond.inputs import combiner_inputs, describe, importance
from threadlab.summarization.beyond.settings import TreeSettings
from threadlab.text.settings import EncoderSettings


def make_problem(data: Data) -> Problem:
    """Return the problem of predicting the column `important` of a table of sentences."""
    labels = data.rows["important"].to_numpy(int)
    return Problem(
        data,
        members=["words", "vectors", "deep", "linguistic"],
        targets=labels[:, None].astype(float),
        weights=np.ones(len(labels)),
        combiner_inputs=combiner_inputs,
        outputs=2,
        loss=lambda rows: cross_entropy(labels[rows]),
    )


def _forest(trainer: Trainer, stack: Stack, settings: TreeSettings) -> Matrix:
    """Score every row by extra trees over the combiner's inputs, with a forest per inner fold."""
    problem = trainer.problem
    inputs = combiner_inputs(
        problem.data, [trainer.member(n)[1] for n in stack.members], stack.inputs
    )
    forest = ExtraTreesRegressor(
        settings.trees,
        min_samples_leaf=settings.min_leaf,
        max_features=settings.input_share,
        random_state=0,
    )
    labels = problem.targets[:, 0]
    fits = [forest.fit(inputs[fit], labels[fit]).predict(inputs) for fit, _ in trainer.inner]
    return out_of_fold(fits, trainer.inner)


@reuse
def _problem(
    items: pd.DataFrame, dataset: str, features: Path, vectors: Path, deep: Path
) -> Problem:
    blocks = describe(items, np.load(vectors / f"{dataset}.npy")).blocks
    linguistic = pd.read_parquet(features).drop(columns="text").to_numpy(float)
    more = {"linguistic": linguistic, "deep": np.load(deep / f"{dataset}.npy")}
    return make_problem(Data(items, {**blocks, **more}))


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    inputs: list[str],
    forest: TreeSettings,
    encoder: EncoderSettings,
    stacking: StackingSettings,
    features: Path,
    vectors: Path,
    deep: Path,
) -> Scorer:
    """Fit a stack over `inputs`. Its threshold and validation score come from the inner folds."""
    problem = _problem(items, fold.trained_on, features, vectors, deep)
    trainer = fold_trainer(problem, fold, stacking)
    stack, logits = trainer.fit(inputs)
    scores = importance(logits)
    if "trees" in inputs:
        scores = ((scores + _forest(trainer, stack, forest)) / 2).round(DECIMALS)
    known = scores[fold.train], items["important"].iloc[fold.train]
    threshold = best_threshold(*known, weighted_f1)
    return Scorer(
        lambda rows: scores[rows],
        threshold,
        validation=float(metric_at(*known, [threshold], weighted_f1)[0]),
        store=storing("summarization", fold.trained_on, encoder.as_used(vectors), stack),
    )
