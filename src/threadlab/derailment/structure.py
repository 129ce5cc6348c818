"""Pretraining on the reply tree: which earlier utterance does each one answer?"""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from threadlab.core.progress import progress
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, hold_out
from threadlab.derailment.hierarchical import Conversation, Hierarchical
from threadlab.derailment.inputs import Inputs
from threadlab.derailment.objective import CONVERSATIONS_AT_ONCE
from threadlab.derailment.settings import Architecture
from threadlab.derailment.stored import restore, store
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.training import fit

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
        fit(
            model,
            rows.tolist(),
            lambda batch: self.loss(model, batch),
            lambda: float(self.answers(model, validation)["structure"].sum()),
            training,
            seed,
            checkpoint,
        )


def run(
    source: str,
    conversations: Path,
    architecture: Architecture,
    training: TrainingSettings,
    seeds: int,
    splits: SplitSettings,
    scratch: Path,
    models: Path,
    measures: Path,
    vectors: Path | None = None,
) -> None:
    """Job: a pretrained model per seed, and its accuracy on threads held out from all fitting."""
    table = pd.read_parquet(conversations)
    inputs = Inputs(table, architecture, vectors)
    trees = Trees(inputs.conversations, table)
    rest, held_out = hold_out(table, np.flatnonzero(table["part"] == "train"), splits)
    rows, validation = hold_out(table, rest, splits)
    parts = []
    for seed in progress(range(seeds), "seeds"):
        finished = scratch / "models" / f"seed-{seed}.safetensors"
        torch.manual_seed(seed)
        model = inputs.model(rows)
        if not finished.exists():
            trees.pretrain(model, rows, validation, training, seed, scratch / f"checkpoint-{seed}")
            store(finished, model, settings=architecture.model_dump())
        model.eval().load_state_dict(restore(finished)[0], strict=False)
        parts.append(trees.answers(model, held_out).assign(seed=seed))
    (scratch / "models").rename(models)
    answers = pd.concat(parts).melt(["seed", "row", "position"], var_name="model")
    pd.DataFrame(
        {
            "experiment": "pretraining",
            "train": source,
            "test": source,
            "model": answers["model"],
            "seed": answers["seed"],
            "group": table["group"].to_numpy()[answers["row"].to_numpy(int)],
            "metric": "parent_accuracy",
            "value": answers["value"].astype(float),
        }
    ).to_parquet(measures, index=False)
