"""The candidates on one data set, the model chosen among them, and adaptation from the others."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.beyond.inputs import in_thread
from threadlab.agreement.beyond.problem import (
    MEMBERS,
    learn,
    make_problem,
    predicted,
    read,
    study_folds,
)
from threadlab.core.progress import progress
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows
from threadlab.learning.predictions import write_predictions
from threadlab.learning.stacking.blocks import Data, pooled
from threadlab.learning.stacking.choice import runnable, with_improved
from threadlab.learning.stacking.settings import PORTABLE, StackingSettings
from threadlab.learning.stacking.stack import ELSEWHERE, Problem, Trainer, transfer_members
from threadlab.learning.stacking.stored import Head, store
from threadlab.text.settings import EncoderSettings


def _borrowed(sources: dict[str, Data], shared: Path) -> tuple[Problem, Rows]:
    """The other data sets as one, and their pairs that share no text with another corpus."""
    data, labels = pooled(sources), ["agree", "disagree"]
    rows, copies = data.rows, pd.MultiIndex.from_frame(pd.read_parquet(shared))
    usable = ~pd.MultiIndex.from_frame(rows[["corpus", "item"]]).isin(copies) & (rows["weight"] > 0)
    # Or a member would learn to tell the corpora apart by their shares of agreement.
    rows[labels] -= rows[labels].where(usable).groupby(rows["corpus"]).transform("mean")
    return make_problem(data), np.flatnonzero(usable)


def _few(pairs: pd.DataFrame, train: Rows, share: float, folds: int, seed: int) -> Rows:
    """A random share of a training side, with enough discussions for the inner folds."""
    shuffled = np.random.default_rng(seed).permutation(train)
    enough = np.argmax((~pairs["group"].iloc[shuffled].duplicated()).cumsum() >= folds) + 1
    return np.sort(shuffled[: max(int(enough), round(share * len(train)))])


def run(
    dataset: str,
    pairs: Path,
    tables: Path,
    vectors: Path,
    candidates: dict[str, list[str]],
    band: float,
    softness: float,
    scarce: float,
    encoder: EncoderSettings,
    stacking: StackingSettings,
    splits: SplitSettings,
    predictions: Path,
    model: Path,
    sources: list[Path] | None = None,
    shared: Path | None = None,
    entailment: Path | None = None,
) -> None:
    """Job: also the experiment `scarce`, with few of the data set's own labels."""
    rows, blocks = read(pairs, vectors, band, softness)
    rows["speakers"], shape = in_thread(rows, pd.read_parquet(tables / "utterances.parquet"))
    blocks = {**blocks, "thread": shape}
    problem = make_problem(Data(rows, blocks))
    if sources and shared:
        others = {path.parent.name: read(path, vectors, band, softness) for path in sources}
        problem.elsewhere = transfer_members(
            *_borrowed(others, shared), MEMBERS, stacking, splits.seed
        )
    absent = [ELSEWHERE] * (not problem.elsewhere) + ["entailment"] * (not entailment)
    candidates = runnable(candidates, absent)
    alone = [name for name in candidates[PORTABLE] if name != ELSEWHERE] + ["thread"]
    tried, scarcely = [], []
    for fold, train, test in progress(list(study_folds(rows)), "folds"):
        if entailment:
            blocks["entailment"] = np.load(entailment)[str(fold)]
        trainer = Trainer(problem, train, stacking, splits.seed)
        for name, inputs in candidates.items():
            _, logits, validation = learn(trainer, inputs)
            own = predicted(rows, logits, test, dataset)
            tried.append(own.assign(model=name, validation=validation))
        if not problem.elsewhere:
            continue
        few = _few(rows, train, scarce, stacking.inner_folds, fold)
        sides = {"adaptation": trainer, "scarce": Trainer(problem, few, stacking, splits.seed)}
        for experiment, side in sides.items():
            for name, inputs in (("alone", alone), ("adapted", [*alone, ELSEWHERE])):
                own = predicted(rows, learn(side, inputs)[1], test, dataset)
                scarcely.append(own.assign(experiment=experiment, model=name))
    write_predictions([*with_improved(tried), *scarcely], "agreement", predictions)
    trainer = Trainer(problem, np.arange(len(rows)), stacking, splits.seed)
    store(Head("agreement", dataset, encoder, learn(trainer, candidates[PORTABLE])[0], None), model)
