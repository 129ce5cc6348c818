"""The candidates on one test, the model chosen among them, and the one to export."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file

from threadlab.core.progress import progress
from threadlab.corpora.overlap import overlaps
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows
from threadlab.derailment.beyond.inputs import describe, parents, previous, risk
from threadlab.derailment.beyond.problem import make_problem
from threadlab.derailment.protocols import Fold, Forecast, folds, peaks, raise_alarms
from threadlab.learning.predictions import write_predictions
from threadlab.learning.stacking.blocks import Data, pooled
from threadlab.learning.stacking.choice import runnable, with_improved
from threadlab.learning.stacking.member import Member
from threadlab.learning.stacking.settings import PORTABLE, StackingSettings
from threadlab.learning.stacking.stack import ELSEWHERE, Problem, Stack, Trainer, transfer_members
from threadlab.learning.stacking.stored import Head, store
from threadlab.learning.threshold import accuracy, best_threshold
from threadlab.text.settings import EncoderSettings


def unshared(others: pd.DataFrame, own: pd.DataFrame) -> Rows:
    """The comments of `others` that may be trained on, in conversations that share no text."""
    copied = others.loc[overlaps(others["text"], own["text"]), "conversation_id"]
    usable = others["part"].isin(["train", "folds"]) & ~others["conversation_id"].isin(copied)
    return np.flatnonzero(usable)


def _absent(rows: pd.DataFrame, elsewhere: dict[str, Member]) -> list[str]:
    lacks = {
        "speakers": rows["speaker"].isna().all(),
        "replies": (parents(rows) == previous(rows)).all(),  # In a chain, links add nothing.
        ELSEWHERE: not elsewhere,
    }
    return [name for name, lacking in lacks.items() if lacking]


def learner(
    problem: Problem, table: pd.DataFrame, train: Rows, stacking: StackingSettings, seed: int
) -> Callable[[list[str]], tuple[Stack, Forecast]]:
    """Fits candidates on the conversations at `train`, whose own forecasts are out of fold."""
    rows = problem.data.rows
    chosen = np.flatnonzero(rows["item"].isin(table["item"].iloc[train]))
    trainer, ends = Trainer(problem, chosen, stacking, seed), table["texts"].map(len).cumsum()

    def learn(inputs: list[str]) -> tuple[Stack, Forecast]:
        stack, logits = trainer.fit(inputs)
        scores = np.split(risk(logits).astype(float), list(ends))
        return stack, lambda asked: [scores[row] for row in asked]

    return learn


def run(
    test: str,
    conversations: Path,
    comments: list[Path],
    vectors: Path,
    agreement: Path,
    candidates: dict[str, list[str]],
    encoder: EncoderSettings,
    stacking: StackingSettings,
    splits: SplitSettings,
    predictions: Path,
    model: Path,
    frozen: list[Path] | None = None,
) -> None:
    """Job: `comments` are of this test and those it borrows from; `frozen`, the study's vectors."""
    files = {path.parent.name: path for path in comments}

    def read(name: str) -> Data:
        rows = pd.read_parquet(files[name])
        blocks = dict(describe(rows, np.load(vectors / f"{name}.npy")).blocks)
        blocks |= {p.stem: load_file(p)["vectors"] for p in frozen or () if p.parent.name == name}
        stance = pd.read_parquet(agreement, filters=[("corpus", "==", name)])
        return Data(rows, blocks | {"agreement": stance[["agree", "disagree"]].to_numpy()})

    table, problem, elsewhere = pd.read_parquet(conversations), make_problem(read(test)), {}
    borrowed = [name for own in candidates.values() if ELSEWHERE in own for name in own]
    if borrowed and len(files) > 1:
        foreign = make_problem(pooled({name: read(name) for name in files if name != test}))
        usable = unshared(foreign.data.rows, problem.data.rows)
        elsewhere = transfer_members(foreign, usable, borrowed, stacking, splits.seed)
    problem.elsewhere = elsewhere
    tried, parts = runnable(candidates, _absent(problem.data.rows, elsewhere)), []
    for fold in progress(list(folds(table, splits)), "folds"):
        train = np.union1d(fold.fit, fold.validation)
        learn = learner(problem, table, train, stacking, splits.seed)
        for name, inputs in tried.items():
            stack, forecast = learn(inputs)
            # Forecasts of the training side are out of fold, so all of it validates.
            side = Fold(fold.number, train, train, fold.test)
            rows, threshold = raise_alarms(test, table, side, forecast, splits)
            parts.append(rows.assign(model=name))
            if name == PORTABLE:
                head = Head("derailment", test, encoder, stack, threshold)
    write_predictions(with_improved(parts), "derailment", predictions)
    if (table["part"] == "folds").all():
        every = np.arange(len(table))
        stack, forecast = learner(problem, table, every, stacking, splits.seed)(tried[PORTABLE])
        threshold = best_threshold(peaks(forecast(every)), table["derails"], accuracy)
        head = Head("derailment", test, encoder, stack, threshold)
    store(head, model)
