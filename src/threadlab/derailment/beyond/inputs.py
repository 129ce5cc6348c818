"""The features that the candidates read of a comment and of earlier ones, never later ones."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from threadlab.corpora.splits import Rows
from threadlab.derailment.cues import politeness
from threadlab.learning.stacking.blocks import Block, Data, Matrix, hashed, tokens, tone
from threadlab.learning.threshold import DECIMALS

# The number of earlier comments that bear on a score. Few labelled conversations have more.
WINDOW = 8
OPENING = 3  # This many of the first positions in a conversation each get an indicator feature.


def describe(
    comments: pd.DataFrame, vectors: Matrix, inputs: Collection[str] = ("words", "cues")
) -> Data:
    """Return an utterance table with the block `vectors`, and `words` and `cues` if `inputs` ask.

    `vectors` has the encoder's vector of each comment, in shape (comments, width).
    """
    words = list(map(tokens, comments["text"])) if {"words", "cues"} & {*inputs} else []
    blocks: dict[str, Block] = {"vectors": vectors}
    if "words" in inputs:
        blocks["words"] = hashed(words)
    if "cues" in inputs:
        blocks["cues"] = np.array([politeness(" ".join(text)) + tone(text) for text in words])
    return Data(comments, blocks)


def previous(comments: pd.DataFrame, *keys: str) -> Rows:
    """Return the position of the previous comment in each one's conversation, or −1 for none.

    With `keys`, such as `speaker`, it is the previous one with the same values in those columns.
    """
    place = pd.Series(np.arange(len(comments)), comments.index)
    before = place.groupby([comments[key] for key in ("conversation_id", *keys)]).shift(1)
    positions: Rows = before.fillna(-1).to_numpy(np.intp)
    return positions


def parents(comments: pd.DataFrame) -> Rows:
    """Return the position of the comment that each one replies to, or −1 for none."""
    return np.asarray(pd.Index(comments["id"]).get_indexer(pd.Index(comments["reply_to"])))


def _earlier(scores: Matrix, before: Rows) -> tuple[Matrix, Matrix]:
    """Follow the links `before` up to `WINDOW` times, and return the mean scores and the count."""
    total, count, cursor = np.zeros_like(scores), np.zeros((len(scores), 1)), before
    for _ in range(WINDOW):
        there = (cursor >= 0)[:, None]
        total, count = total + scores[cursor] * there, count + there
        cursor = np.where(cursor >= 0, before[cursor], -1)
    return total / count.clip(1), count


def combiner_inputs(data: Data, scores: Sequence[Matrix], inputs: Sequence[str]) -> Matrix:
    """Return the combiner's inputs, of shape (comments, features).

    They are each member's score of the comment, and its mean score of the earlier comments. With
    `tone` among `inputs`, that block's columns count as members. With `replies`, the earlier
    comments are the ancestors in the reply tree. `speakers` adds the mean over the same speaker's
    earlier turns, and `position` whether the comment is the first, second or third.
    """
    rows = data.rows
    tones = [np.asarray(data.blocks["tone"])] if "tone" in inputs else []
    member_scores = np.hstack([np.empty((len(rows), 0)), *scores, *tones])
    mean, count = _earlier(member_scores, parents(rows) if "replies" in inputs else previous(rows))
    parts = [member_scores, mean]
    if "position" in inputs:
        parts.append(count == np.arange(OPENING))
    if "speakers" in inputs:
        mean, count = _earlier(member_scores, previous(rows, "speaker"))
        parts += [mean, count > 0]
    return np.hstack(parts)


def risk(logits: Matrix) -> Matrix:
    """Turn logits of shape (comments, 1) into probabilities of derailing, rounded for storage."""
    return np.asarray(expit(logits[:, 0])).round(DECIMALS)
