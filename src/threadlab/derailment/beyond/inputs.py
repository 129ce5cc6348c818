"""What the candidates read of a comment and of those before it, and never of a later one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from threadlab.corpora.splits import Rows
from threadlab.derailment.cues import politeness
from threadlab.learning.stacking.blocks import Data, Matrix, hashed, tokens, tone
from threadlab.learning.threshold import DECIMALS

WINDOW = 8  # Earlier comments that bear on a score. Few labelled conversations have more.
OPENING = 3  # Each of these first places has a level of its own.


def describe(comments: pd.DataFrame, vectors: Matrix) -> Data:
    """From an utterance table."""
    words = [tokens(text) for text in comments["text"]]
    cues = [politeness(" ".join(own)) + tone(own) for own in words]
    return Data(comments, {"words": hashed(words), "cues": np.array(cues), "vectors": vectors})


def previous(comments: pd.DataFrame, *keys: str) -> Rows:
    """For each row, the last one before it in its conversation with the same `keys`, or −1."""
    place = pd.Series(np.arange(len(comments)), comments.index)
    before = place.groupby([comments[key] for key in ("conversation_id", *keys)]).shift(1)
    found: Rows = before.fillna(-1).to_numpy(np.intp)
    return found


def parents(comments: pd.DataFrame) -> Rows:
    return np.asarray(pd.Index(comments["id"]).get_indexer(pd.Index(comments["reply_to"])))


def _earlier(scores: Matrix, before: Rows) -> tuple[Matrix, Matrix]:
    """The mean scores along the links `before`, and how many comments that is."""
    total, count, at = np.zeros_like(scores), np.zeros((len(scores), 1)), before
    for _ in range(WINDOW):
        there = (at >= 0)[:, None]
        total, count = total + scores[at] * there, count + there
        at = np.where(at >= 0, before[at], -1)
    return total / count.clip(1), count


def combiner_inputs(data: Data, scores: Sequence[Matrix], inputs: Sequence[str]) -> Matrix:
    """Each member's score of the comment and of what led to it, and the comment's place.

    What led to it are the comments before it or, with `replies`, its ancestors in the reply tree.
    `speakers` adds the speaker's own earlier turns.
    """
    rows = data.rows
    own = np.hstack([np.empty((len(rows), 0)), *scores])
    mean, count = _earlier(own, parents(rows) if "replies" in inputs else previous(rows))
    parts = [own, mean, count == np.arange(OPENING)]
    if "speakers" in inputs:
        mean, count = _earlier(own, previous(rows, "speaker"))
        parts += [mean, count > 0]
    return np.hstack(parts)


def risk(logits: Matrix) -> Matrix:
    """The score after each comment, rounded as stored scores are."""
    return np.asarray(expit(logits[:, 0])).round(DECIMALS)
