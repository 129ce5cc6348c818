"""Pretraining on the reply tree: which earlier utterance does each one answer?"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from threadlab.corpora.splits import Rows, hold_out
from threadlab.derailment.models.inputs import Inputs, shared_inputs
from threadlab.derailment.models.network import Conversation, Hierarchical
from threadlab.derailment.models.objective import CONVERSATIONS_AT_ONCE
from threadlab.derailment.models.parent_finder import ParentFinder, Thread, place_features
from threadlab.derailment.settings import Architecture
from threadlab.derailment.stored import store
from threadlab.encoders.device import pick_device
from threadlab.learning.model import Fold, Scorer, reuse
from threadlab.learning.protocol import Decisions, Protocol
from threadlab.learning.settings import TrainingSettings
from threadlab.learning.training import train

NO_CHOICE = -1


class Trees:
    """Threads with the parent of each utterance.

    Roots and the first two utterances have no parent to choose, and are marked `NO_CHOICE`.
    """

    def __init__(self, conversations: list[Conversation], table: pd.DataFrame) -> None:
        places = map(place_features, table["speakers"], table["parents"], strict=True)
        pairs = (own[tuple(torch.tril_indices(len(own), len(own), -1))] for own in places)
        self.threads = list(map(Thread, conversations, pairs, strict=True))
        self.parents = [torch.tensor(parents) for parents in table["parents"]]
        for parents in self.parents:
            parents[:2] = NO_CHOICE

    def finder(self, reader: Hierarchical | None, seed: int) -> ParentFinder:
        """Return a new network for these threads, which reads their text if it has a `reader`."""
        torch.manual_seed(seed)
        return ParentFinder(self.threads[0].pairs.shape[-1], reader).to(pick_device())

    def loss(self, model: ParentFinder, rows: list[int]) -> Tensor:
        """Return the cross-entropy of the true parents, summed in a thread, as a mean of `rows`."""
        logits = model([self.threads[row] for row in rows])
        parents = pad_sequence([self.parents[row] for row in rows], True, NO_CHOICE)
        parents = parents.to(logits.device)
        total = cross_entropy(logits.mT, parents, ignore_index=NO_CHOICE, reduction="sum")
        return total / len(rows)

    @torch.no_grad()
    def answers(self, models: dict[str, ParentFinder], rows: Rows) -> pd.DataFrame:
        """Return a row for each utterance that has a parent to choose, in the threads at `rows`.

        A column for each of `models` says whether it finds the parent, and `previous_comment`
        whether the parent is simply the comment before.
        """
        records = []
        for batch in _batches(rows):
            threads = [self.threads[row] for row in batch]
            guesses = [model(threads).argmax(-1).tolist() for model in models.values()]
            for row, *guessed in zip(batch, *guesses, strict=True):
                records += [
                    (row, place, place - 1 == parent, *(by[place] == parent for by in guessed))
                    for place, parent in enumerate(self.parents[row].tolist())
                    if parent != NO_CHOICE
                ]
        return pd.DataFrame(records, columns=["row", "position", "previous_comment", *models])

    def pretrain(
        self,
        models: Mapping[int, ParentFinder],
        rows: Rows,
        validation: Rows,
        training: TrainingSettings,
        checkpoint: Path | None = None,
    ) -> None:
        """Train each seed's model on the threads at `rows`.

        Each keeps the weights of the epoch with the least loss on the threads at `validation`.
        """
        train(
            models,
            rows.tolist(),
            self.loss,
            lambda model: -sum(self.loss(model, b).item() * len(b) for b in _batches(validation)),
            training,
            checkpoint,
            [len(self.parents[row]) for row in rows],
        )


def _batches(rows: Rows) -> Iterator[list[int]]:
    for start in range(0, len(rows), CONVERSATIONS_AT_ONCE):
        yield rows[start : start + CONVERSATIONS_AT_ONCE].tolist()


class ParentFinding(Protocol):
    """A protocol with one fold, which tests on training threads that are held out from fitting.

    Its decisions are measures: whether each utterance's parent is found by the pretrained model
    (`structure`), by the same model without the text (`places`), and by `previous_comment`.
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


@reuse
def _trees(inputs: Inputs, items: pd.DataFrame) -> Trees:
    return Trees(inputs.conversations, items)


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seeds: Sequence[int],
    architecture: Architecture,
    training: TrainingSettings,
    vectors: Path | None = None,
    checkpoint: Path | None = None,
) -> list[Scorer]:
    """Pretrain a hierarchical model to find each utterance's parent."""
    inputs = shared_inputs(items, architecture, vectors, False)
    trees = _trees(inputs, items)
    readers = inputs.models(fold.fit, dict.fromkeys(seeds))
    structure = {seed: trees.finder(readers[seed], seed) for seed in seeds}
    places = {seed: trees.finder(None, seed) for seed in seeds}
    trees.pretrain(structure, fold.fit, fold.validation, training, checkpoint)
    trees.pretrain(places, fold.fit, fold.validation, training)
    used = architecture.model_copy(update={"encoder": inputs.encoding}).model_dump()

    def scorer(seed: int) -> Scorer:
        finders = {"structure": structure[seed], "places": places[seed]}
        return Scorer(
            lambda rows: trees.answers(finders, rows),
            store=lambda path, _: store(path, readers[seed], settings=used),
        )

    return list(map(scorer, seeds))
