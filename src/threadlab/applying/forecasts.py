"""The risk of a personal attack after each comment."""

from collections import defaultdict

import numpy as np
import pandas as pd

from threadlab.applying.heads import Models
from threadlab.derailment.beyond.inputs import combiner_inputs, describe, risk
from threadlab.derailment.beyond.tone import Comments
from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.alarms import SHARES
from threadlab.learning.stacking.blocks import Matrix
from threadlab.learning.stacking.stored import Head
from threadlab.text.quotations import on_one_line


def _opening_threshold(head: Head, false_alarms: float | None = None) -> float:
    """Return the score above which an early comment alarms, for this share or the default one."""
    if false_alarms is None:
        return head.threshold or 0.0
    if not SHARES[0] <= false_alarms <= SHARES[-1]:
        raise ThreadlabError(
            f"The share of false alarms must be from {SHARES[0]:g} to {SHARES[-1]:g}, such as 0.05 "
            "for one civil conversation in twenty."
        )
    if head.alarms is None:
        raise ThreadlabError(
            "This model has one fixed threshold, so its share of false alarms cannot be set. A "
            "model from `threadlab train` can."
        )
    return head.alarms.opening(false_alarms)


def _links(comments: pd.DataFrame, worded: pd.Series[bool]) -> pd.Series[float]:
    """Return each comment's nearest ancestor that has words, so a removed one cuts no chain."""
    nearest: dict[object, float] = {}
    for number, parent, has_words in zip(comments.index, comments["parent"], worded, strict=True):
        nearest[number] = number if has_words else nearest.get(parent, -1)
    return comments["parent"].map(nearest).fillna(-1)


def _encoded(texts: pd.Series[str], head: Head, models: Models) -> dict[str, Matrix]:
    """Return the blocks that need the encoder: each text's `vectors` and, if read, its `tone`."""
    blocks: dict[str, list[Matrix]] = defaultdict(list)
    for portion in models.portions(head, texts):
        cut = list(portion.values())
        pieces = models.encode(head, cut)
        blocks["vectors"].append(pieces.mean())
        if head.tone:
            blocks["tone"].append(Comments(cut, pieces).tone(head.tone))
    return {name: np.vstack(parts) for name, parts in blocks.items()}


def scored(
    comments: pd.DataFrame, models: Models, false_alarms: float | None = None
) -> pd.DataFrame:
    """Return each comment's `conversation_id`, `id`, `score`, `alarm` and `threshold`.

    The model reads the author's own words, as it does in the study. A comment with none repeats
    the score before it, which at the start of a conversation is zero.
    """
    head, worded = models.head("derailment"), comments["authored"] != ""
    opening, read = _opening_threshold(head, false_alarms), comments[worded]
    scores = pd.Series(index=comments.index, dtype=float)
    if len(read):
        texts = read["authored"].map(on_one_line)
        rows = read.assign(id=read.index, reply_to=_links(comments, worded), text=texts)
        encoded = _encoded(texts, head, models)
        data = describe(rows, encoded["vectors"], head.stack.inputs)
        data = data._replace(blocks={**data.blocks, **encoded})
        scores[read.index] = risk(head.stack.logits(data, combiner_inputs))
    conversations = comments["conversation_id"]
    scores, seen = (
        scores.groupby(conversations).ffill().fillna(0),
        worded.groupby(conversations).cumsum(),
    )
    limits = head.alarms.at(opening, seen) if head.alarms else opening
    alarms = (scores > limits) & (seen > 0)
    return comments[["conversation_id", "id"]].assign(score=scores, alarm=alarms, threshold=limits)


def forecast(
    comments: pd.DataFrame, models: Models, false_alarms: float | None = None
) -> pd.DataFrame:
    """Return the rows of `scored`, without the threshold."""
    return scored(comments, models, false_alarms).drop(columns="threshold")


def riskiest(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """Return the `rows` of the `count` conversations with the highest scores, the highest first."""
    peaks = rows.groupby("conversation_id", sort=False)["score"].max().nlargest(count)
    ranks = peaks.index.get_indexer(pd.Index(rows["conversation_id"]))
    return rows[ranks >= 0].iloc[ranks[ranks >= 0].argsort(kind="stable")]
