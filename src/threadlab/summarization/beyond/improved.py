"""The candidates on one corpus, the model chosen among them, and the one to export."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from threadlab.core.progress import progress
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import cross_validation
from threadlab.learning.predictions import write_predictions
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.choice import with_improved
from threadlab.learning.stacking.combiner import cross_entropy
from threadlab.learning.stacking.settings import PORTABLE, StackingSettings
from threadlab.learning.stacking.stack import Problem, Stack, Trainer
from threadlab.learning.stacking.stored import Head, store
from threadlab.learning.threshold import DECIMALS, best_threshold, objective_at, weighted_f1
from threadlab.summarization.beyond.inputs import combiner_inputs, describe, importance
from threadlab.summarization.beyond.settings import TreeSettings
from threadlab.summarization.sentences import predicted, read_sentences
from threadlab.text.settings import EncoderSettings


def make_problem(data: Data) -> Problem:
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
    """Extra trees over the combiner's inputs: the mean of a forest per inner fold."""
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
    scores = np.mean(fits, axis=0)
    for own, (_, held_out) in zip(fits, trainer.inner, strict=True):
        scores[held_out] = own[held_out]
    return np.asarray(scores)


def learn(
    trainer: Trainer, inputs: list[str], forest: TreeSettings
) -> tuple[Stack, Matrix, float, float]:
    """A candidate, every sentence's score, its threshold, and its weighted F1 on inner folds."""
    stack, logits = trainer.fit(inputs)
    scores = importance(logits)
    if "trees" in inputs:
        scores = ((scores + _forest(trainer, stack, forest)) / 2).round(DECIMALS)
    known = scores[trainer.train], trainer.problem.data.rows["important"].iloc[trainer.train]
    threshold = best_threshold(*known, weighted_f1)
    return stack, scores, threshold, float(objective_at(*known, [threshold], weighted_f1)[0])


def run(
    corpus: str,
    tables: Path,
    features: Path,
    vectors: Path,
    deep: Path,
    candidates: dict[str, list[str]],
    forest: TreeSettings,
    encoder: EncoderSettings,
    stacking: StackingSettings,
    splits: SplitSettings,
    predictions: Path,
    model: Path,
) -> None:
    """Job: no candidate is told the gold length."""
    sentences = read_sentences(tables)
    blocks = describe(sentences, np.load(vectors / f"{corpus}.npy")).blocks
    linguistic = pd.read_parquet(features).drop(columns="text").to_numpy(float)
    more = {"linguistic": linguistic, "deep": np.load(deep / f"{corpus}.npy")}
    problem = make_problem(Data(sentences, {**blocks, **more}))
    parts = []
    for fold, train, test in progress(list(cross_validation(sentences, splits)), "folds"):
        trainer = Trainer(problem, train, stacking, splits.seed)
        for name, inputs in candidates.items():
            _, scores, threshold, validation = learn(trainer, inputs, forest)
            rows = predicted(sentences.iloc[test], scores[test], scores[test] > threshold)
            parts.append(rows.assign(model=name, fold=fold, validation=validation))
    write_predictions(with_improved(parts), "summarization", predictions)
    trainer = Trainer(problem, np.arange(len(sentences)), stacking, splits.seed)
    stack, _, threshold, _ = learn(trainer, candidates[PORTABLE], forest)
    store(Head("summarization", corpus, encoder, stack, threshold), model)
