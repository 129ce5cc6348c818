"""The recipe of the shipped forecaster, and the protocol that chooses its inputs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, assign_folds
from threadlab.derailment.beyond.comments import by_comment
from threadlab.derailment.beyond.inputs import describe, risk
from threadlab.derailment.beyond.problem import make_problem
from threadlab.derailment.beyond.tone import Comments
from threadlab.derailment.items import joined_text
from threadlab.derailment.protocol import Derailment, as_labels, separation
from threadlab.encoders.pieces import Pieces, cut
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.model import ACROSS, Fold, Scorer, reuse
from threadlab.learning.protocol import Decisions
from threadlab.learning.shipping import FamilyFolds
from threadlab.learning.stacking.alarms import band, calibrate
from threadlab.learning.stacking.blocks import Data
from threadlab.learning.stacking.member import Member
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Trainer
from threadlab.learning.stacking.stored import restore_members, storing


class Alarming(Derailment):
    """The study's protocol, but the scorer's own rule says which conversations alarm."""

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions:
        decided, threshold = super().decide(fold, scorer, rows)
        assert scorer.predict, "a shipped forecaster has a rule for alarms"
        return Decisions(decided.assign(prediction=as_labels(scorer.predict(rows))), threshold)


class Families(FamilyFolds, Alarming):
    """Leaves out one site at a time.

    The data sets in `copies` have another's conversations as their training part, which is skipped.
    Those in `checks` help to set the rule for alarms, but no weight learns from their outcomes.
    """

    cross_fits_threshold = False

    def __init__(
        self,
        items: dict[str, Path],
        families: dict[str, str],
        splits: SplitSettings,
        copies: list[str],
        checks: list[str],
    ) -> None:
        FamilyFolds.__init__(self, items, families, splits)
        rows = self.items
        rows["tests"] = rows["part"].isin(["test", "folds"])
        rows["trains"] = rows["tests"] | ~rows["dataset"].isin(copies)
        rows["check"] = rows["dataset"].isin(checks)

    def texts(self) -> pd.Series[str]:
        return joined_text(self.items)

    def merit(self, decisions: pd.DataFrame) -> float:
        return separation(list(decisions["prefixes"]), (decisions["label"] == "derails").to_numpy())


@reuse
def _read(items: pd.DataFrame, vectors: Path) -> tuple[Data, Comments]:
    """Return a row for each comment, whose `item` is the position of its conversation."""
    rows = by_comment(items.assign(item=np.arange(len(items)).astype(str)))
    pieces = Pieces.joined(vectors, items["dataset"].unique())
    return describe(rows, pieces.mean()), Comments(list(map(cut, rows["text"])), pieces)


def _false_alarms(rows: pd.DataFrame, share: float, splits: SplitSettings) -> list[dict[str, Any]]:
    """Count the alarms of each data set and band, with a rule that was set on the other folds."""
    folds, alarmed = assign_folds(rows["group"], splits.folds, splits.seed), []
    for number in range(splits.folds):
        rule, tested = calibrate(rows[(folds != number) & ~rows["derails"]]), rows[folds == number]
        limits = rule.at(rule.opening(share), tested["seen"])
        alarmed.append(tested.assign(alarm=tested["score"] > limits))
    keys = ["dataset", "derails", "conversation_id"]
    each = pd.concat(alarmed).groupby(keys, as_index=False)[["alarm", "seen"]].max()
    cells = each.assign(band=band(each["seen"])).groupby([*keys[:2], "band"], as_index=False)
    counts = cells.agg(conversations=("alarm", "size"), alarms=("alarm", "sum"))
    return [{str(k): v for k, v in row.items()} for row in counts.to_dict("records")]


def fit(
    items: pd.DataFrame,
    fold: Fold,
    seed: int,
    inputs: list[str],
    false_alarms: float,
    encoder: EncoderSettings,
    stacking: StackingSettings,
    vectors: Path,
    tones: Mapping[str, Path],
) -> Scorer:
    """Fit a stack over `inputs`, and a rule under which a share `false_alarms` of civil ones alarm.

    `tones` has the file of tone members for each family. A family that is left out gives none.
    """
    (rows, blocks), comments = _read(items, vectors)
    left_out = set(items["family"].iloc[fold.test]) if fold.number == ACROSS else set()
    members: dict[str, Member] = {}
    for family, file in tones.items() if "tone" in inputs else ():
        members |= {} if family in left_out else restore_members(file)
    blocks = {**blocks, "tone": comments.tone(members)} if members else blocks
    training = rows["item"].astype(int).isin(fold.train)
    learning = training & ~rows.get("check", training & False)
    train = np.flatnonzero(learning if learning.any() else training)
    trainer = Trainer(make_problem(Data(rows, blocks)), train, stacking, fold.splits.seed)
    stack, logits = trainer.fit(inputs)
    rows = rows.assign(score=risk(logits), seen=rows.groupby("conversation_id").cumcount() + 1)
    rule = calibrate(rows[training & ~rows["derails"]])
    opening, ends = rule.opening(false_alarms), items["texts"].map(len).cumsum().to_numpy()
    by_conversation = np.split(rows["score"].to_numpy(float), ends)
    alarms = np.split(rows["score"].to_numpy() > rule.at(opening, rows["seen"]), ends)
    learned_from = ", ".join(rows.loc[training, "dataset"].unique())

    def notes(chosen: Rows) -> list[dict[str, Any]]:
        return _false_alarms(rows[training], false_alarms, fold.splits)

    return Scorer(
        lambda chosen: [by_conversation[row] for row in chosen],
        opening,
        predict=lambda chosen: [alarms[row].any() for row in chosen],
        store=storing(
            "derailment", learned_from, encoder.as_used(vectors), stack, tone=members, alarms=rule
        ),
        notes=notes if "family" in items and fold.number != ACROSS else None,
    )
