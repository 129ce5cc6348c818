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
    """Threads with the parent of each utterance.

    Roots and the first two utterances have no parent to choose, and are marked `NO_CHOICE`.
    """

    def __init__(self, conversations: list[Conversation], table: pd.DataFrame) -> None:
        self.conversations = conversations
        self.parents = [torch.tensor(parents) for parents in table["parents"]]
        for parents in self.parents:
            parents[:2] = NO_CHOICE

    def loss(self, model: Hierarchical, rows: list[int]) -> Tensor:
        """Return the cross-entropy of the true parents, as a mean over the threads at `rows`."""
        logits = model.parent_logits([self.conversations[row] for row in rows])
        parents = pad_sequence([self.parents[row] for row in rows], True, NO_CHOICE)
        parents = parents.to(logits.device)
        losses = cross_entropy(logits.mT, parents, ignore_index=NO_CHOICE, reduction="none")
        return (losses.sum(1) / (parents != NO_CHOICE).sum(1).clamp_min(1)).mean()

    @torch.no_grad()
    def answers(self, model: Hierarchical, rows: Rows) -> pd.DataFrame:
        """Return a row for each utterance that has a parent to choose, in the threads at `rows`.

        The column `structure` says whether the model finds its parent, and `previous_comment`
        whether the parent is simply the comment before it.
        """
        records = []
        for start in range(0, len(rows), CONVERSATIONS_AT_ONCE):
            batch = rows[start : start + CONVERSATIONS_AT_ONCE]
            guesses = model.parent_logits([self.conversations[row] for row in batch]).argmax(-1)
            for row, guess in zip(batch, guesses.tolist(), strict=True):
                records += [
                    (row, position, guess[position] == parent, position - 1 == parent)
                    for position, parent in enumerate(self.parents[row].tolist())
                    if parent != NO_CHOICE
                ]
        return pd.DataFrame(records, columns=["row", "position", "structure", "previous_comment"])

    def pretrain(
        self,
        model: Hierarchical,
        rows: Rows,
        validation: Rows,
        training: TrainingSettings,
        seed: int,
        checkpoint: Path | None = None,
    ) -> None:
        """Train `model` on the threads at `rows`.

        It keeps the weights of the epoch that finds the most parents in the threads at
        `validation`.
        """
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
    """A protocol with one fold, which tests on training threads that are held out from fitting.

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
    used = architecture.model_copy(update={"encoder": inputs.encoding})
    return Scorer(
        lambda rows: trees.answers(model, rows),
        store=lambda path, _: store(path, model, settings=used.model_dump()),
    )
