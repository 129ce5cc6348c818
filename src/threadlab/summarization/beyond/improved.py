"""A candidate for the `improved` summarizer. No candidate is told the gold length."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from threadlab.corpora.overlap import overlaps
from threadlab.encoders.pieces import Pieces
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.metrics import weighted_f1
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.out_of_fold import out_of_fold
from threadlab.learning.stacking.blocks import Data, Matrix, pooled
from threadlab.learning.stacking.settings import ELSEWHERE, StackingSettings
from threadlab.learning.stacking.stack import (
    Problem,
    Stack,
    Trainer,
    fold_trainer,
    transfer_members,
)
from threadlab.learning.stacking.stored import storing
from threadlab.learning.threshold import DECIMALS, best_threshold, metric_at
from threadlab.summarization.beyond.inputs import combiner_inputs, describe, importance
from threadlab.summarization.beyond.problem import make_problem
from threadlab.summarization.beyond.settings import TreeSettings

BORROWED = ["words", "vectors", "semantic", "deep"]  # These also learn from the other corpora.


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


def _read(items: pd.DataFrame, name: str, folders: dict[str, Path]) -> Data:
    """Return a data set's sentences with their blocks, from the `folders` of three encoders."""
    vectors = {block: Pieces.load(folder, name).mean() for block, folder in folders.items()}
    semantic = describe(items, vectors["semantic"]).blocks
    more = {
        "deep": vectors["deep"],
        "semantic": semantic["vectors"],
        "echoes": semantic["discourse"],
    }
    return Data(items, {**describe(items, vectors["vectors"]).blocks, **more})


@reuse
def _problem(
    items: pd.DataFrame,
    features: Path,
    folders: dict[str, Path],
    sources: dict[str, Path],
    stacking: StackingSettings,
    seed: int,
) -> Problem:
    blocks = _read(items, items["dataset"].iloc[0], folders).blocks
    linguistic = pd.read_parquet(features).drop(columns="text").to_numpy(float)
    problem = make_problem(Data(items, {**blocks, "linguistic": linguistic}))
    if sources:
        others = pooled({n: _read(pd.read_parquet(f), n, folders) for n, f in sources.items()})
        usable = np.flatnonzero(~overlaps(others.rows["text"], items["text"]))
        problem.elsewhere = transfer_members(make_problem(others), usable, BORROWED, stacking, seed)
    return problem


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    inputs: list[str],
    forest: TreeSettings,
    encoder: EncoderSettings,
    stacking: StackingSettings,
    features: Path,
    folders: dict[str, Path],
    sources: dict[str, Path],
) -> Scorer | None:
    """Fit a stack over `inputs`. Its threshold and validation score come from the inner folds.

    `folders` has the vectors for the inputs `vectors`, `semantic` and `deep`. The input `elsewhere`
    learns from the items of the `sources`; without any, a stack that needs it returns None.
    """
    problem = _problem(items, features, folders, sources, stacking, fold.splits.seed)
    if ELSEWHERE in inputs and not problem.elsewhere:
        return None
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
        store=storing("summarization", fold.trained_on, encoder.as_used(folders["vectors"]), stack),
    )
