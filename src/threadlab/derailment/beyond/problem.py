"""What the candidates learn.

A conversation is judged by its highest score, so the loss is taken on that score.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from threadlab.corpora.splits import Rows
from threadlab.derailment.beyond.inputs import combiner_inputs
from threadlab.learning.stacking.blocks import Data, Matrix
from threadlab.learning.stacking.combiner import Loss
from threadlab.learning.stacking.stack import Problem

MEMBERS = ["words", "cues", "vectors", "comments", "joined", "agreement"]
SHARPNESS = 4.0  # The higher this is, the closer the smooth maximum comes to the true one.


def peak_loss(comments: pd.DataFrame) -> Loss:
    """Return the cross-entropy loss of a smooth maximum of each conversation's logits.

    The rows of one conversation must be adjacent in `comments`.
    """
    conversation = pd.factorize(comments["conversation_id"])[0]
    starts = np.flatnonzero(np.diff(conversation, prepend=-1))
    derails = comments["derails"].to_numpy(float)[starts]

    def loss(logits: Matrix) -> tuple[float, Matrix]:
        scores = logits[:, 0]
        shares = np.exp(SHARPNESS * (scores - np.maximum.reduceat(scores, starts)[conversation]))
        shares /= np.add.reduceat(shares, starts)[conversation]
        peak = np.add.reduceat(shares * scores, starts)
        slope = shares * (1 + SHARPNESS * (scores - peak[conversation]))
        gradient = (expit(peak) - derails)[conversation] * slope
        return float((np.logaddexp(0, peak) - derails * peak).sum()), gradient[:, None]

    return loss


def make_problem(data: Data) -> Problem:
    """Return the problem of predicting `derails` from comments.

    Members learn from every comment, weighted by one over its distance from the end.
    """
    rows = data.rows

    def loss(chosen: Rows) -> Loss:
        return peak_loss(rows.iloc[chosen])

    distance = rows.groupby("conversation_id").cumcount(ascending=False).to_numpy() + 1
    members = [name for name in MEMBERS if name in data.blocks]
    return Problem(
        data, members, rows[["derails"]].to_numpy(float), 1 / distance, combiner_inputs, 1, loss
    )
