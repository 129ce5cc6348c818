"""Pretraining on the reply tree: which earlier utterance does each one answer?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from threadlab.corpora.splits import Rows, hold_out
from threadlab.derailment.models.inputs import shared_inputs
from threadlab.derailment.models.network import Conversation, Hierarchical
from threadlab.derailment.models.objective import CONVERSATIONS_AT_ONCE
from threadlab.derailment.settings import Architecture
from threadlab.derailment.stored import store
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.protocol import Decisions, Protocol
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.training import train

NO_CHOICE = -1


class Trees:
    """Threads with their parents. The first two utterances, and roots, leave nothing to choose."""

    def __init__(self, conversations: list[Conversation], table: pd.DataFrame) -> None:
        self.conversations = conversations
        self.parents = [torch.tensor(own) for own in table["parents"]]
        for own in self.parents:
            own[:2] = NO_CHOICE

    def loss(self, model: Hierarchical, rows: list[int]) -> Tensor:
        logits = model.parent_logits([self.conversations[row] for row in rows])
        parents = pad_sequence([self.parents[row] for row in rows], True, NO_CHOICE)
        parents = parents.to(logits.device)
        losses = cross_entropy(logits.mT, parents, ignore_index=NO_CHOICE, reduction="none")
        return (losses.sum(1) / (parents != NO_CHOICE).sum(1).clamp_min(1)).mean()

    @torch.no_grad()
    def answers(self, model: Hierarchical, rows: Rows) -> pd.DataFrame:
        """For each utterance with a choice: whether the model, and the last comment, are right."""
        found = []
        for start in range(0, len(rows), CONVERSATIONS_AT_ONCE):
            batch = rows[start : start + CONVERSATIONS_AT_ONCE]
            guesses = model.parent_logits([self.conversations[row] for row in batch]).argmax(-1)
            for row, guess in zip(batch, guesses.tolist(), strict=True):
                found += [
                    (row, position, guess[position] == parent, position - 1 == parent)
                    for position, parent in enumerate(self.parents[row].tolist())
                    if parent != NO_CHOICE
                ]
        return pd.DataFrame(found, columns=["row", "position", "structure", "previous_comment"])

    def pretrain(
        self,
        model: Hierarchical,
        rows: Rows,
        validation: Rows,
        training: TrainingSettings,
        seed: int,
        checkpoint: Path | None = None,
    ) -> None:
        train(
            model,
            rows.tolist(),
            lambda batch: self.loss(model, batch),
            lambda: float(self.answers(model, validation)["structure"].sum()),
            training,
            seed,
            checkpoint,
        )


class ParentFinding(Protocol):
    """One fold, whose test is training threads that are held out from all fitting.

    Its decisions are measures: whether the model, and the guess of the previous comment, find the
    parent of each utterance.
    """

    def folds(self) -> Iterator[Fold]:
        training = np.flatnonzero(self.items["part"] == "train")
        yield self.fold(0, *hold_out(self.items, training, self.splits))

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions:
        answers = scorer.score(rows).melt(["row", "position"], var_name="model")
        measures = answers[["model"]].assign(
            group=self.items["group"].to_numpy()[answers["row"].to_numpy(int)],
            metric="parent_accuracy",
            value=answers["value"].astype(float),
        )
        return Decisions(measures)

    def write(self, decisions: pd.DataFrame, path: Path) -> None:
        decisions.drop(columns="fold").to_parquet(path, index=False)


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    architecture: Architecture,
    training: TrainingSettings,
    vectors: Path | None = None,
    checkpoint: Path | None = None,
) -> Scorer:
    """Pretrain a hierarchical model to find each utterance's parent."""
    inputs = shared_inputs(items, architecture, vectors, False)
    trees = Trees(inputs.conversations, items)
    torch.manual_seed(seed)
    model = inputs.model(fold.fit)
    trees.pretrain(model, fold.fit, fold.validation, training, seed, checkpoint)
    return Scorer(
        lambda rows: trees.answers(model, rows),
        store=lambda path, _: store(path, model, settings=architecture.model_dump()),
    )
