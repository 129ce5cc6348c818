"""What the candidates read of a sentence: its words, its vector and its part in the dialogue.

Sentences come in reading order, with `conversation_id`, `id`, `speaker` and `text`.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from threadlab.learning.stacking.blocks import Data, Matrix, hashed, tokens, tone
from threadlab.learning.threshold import DECIMALS
from threadlab.summarization.surface import position

WINDOW = 128  # A sentence is compared with this many on each side, which keeps the work linear.


def _unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))


def _echoes(rows: pd.DataFrame, unit: Matrix) -> Matrix:
    """Return how similar each sentence is to those around it, in shape (sentences, 8).

    The columns are the highest and the mean cosine with earlier and with later sentences, by the
    same speaker and by others. A similar later sentence by another speaker picks this one up, and a
    similar earlier one makes this a repetition.
    """
    conversation, place = pd.factorize(rows["conversation_id"])[0], np.arange(len(rows))
    voice = pd.factorize(rows["speaker"].fillna(rows["id"]))[0]
    nearness = np.zeros((len(rows), 8))
    for start in range(0, len(rows), WINDOW):
        chunk, near = (
            slice(start, start + WINDOW),
            slice(max(0, start - WINDOW), start + 2 * WINDOW),
        )
        cosines, gap = unit[chunk] @ unit[near].T, place[near] - place[chunk, None]
        within = (conversation[chunk, None] == conversation[near]) & (abs(gap) <= WINDOW)
        same = voice[chunk, None] == voice[near]
        masks = [within & who & when for who in (same, ~same) for when in (gap < 0, gap > 0)]
        nearness[chunk] = np.column_stack(
            [
                *((cosines * mask).max(axis=1, initial=0) for mask in masks),
                *((cosines * mask).sum(axis=1) / mask.sum(axis=1).clip(1) for mask in masks),
            ]
        )
    return nearness


def _discourse(rows: pd.DataFrame, words: list[list[str]], unit: Matrix) -> Matrix:
    conversation = rows["conversation_id"].to_numpy()
    centre = pd.DataFrame(unit).groupby(conversation).transform("mean").to_numpy()
    tones = np.array([tone(sentence) for sentence in words])
    salience = pd.DataFrame({"length": tones[:, 0], "centrality": (unit * _unit(centre)).sum(1)})
    turn = rows.groupby(["conversation_id", "id"], sort=False).ngroup()
    turn -= turn.groupby(conversation).transform("min")
    quoted = rows["text"].str.startswith(">")
    return np.column_stack(
        [
            tones,
            salience["centrality"],
            salience.groupby(conversation).rank(pct=True),
            salience.groupby(conversation).transform("mean"),
            _echoes(rows, unit),
            position(rows),
            turn == 0,
            np.log1p(rows.groupby("conversation_id")["id"].transform("size")),
            np.log1p(rows.groupby("id")["id"].transform("size")),
            quoted,
            quoted.groupby(conversation).transform("mean"),
        ]
    ).astype(float)


def describe(sentences: pd.DataFrame, vectors: Matrix) -> Data:
    """Return `sentences` with the blocks `words`, `vectors` and `discourse`.

    `vectors` has the encoder's vector of each sentence, in shape (sentences, width).
    """
    words, unit = [tokens(text) for text in sentences["text"]], _unit(vectors)
    discourse = _discourse(sentences, words, unit)
    return Data(sentences, {"words": hashed(words), "vectors": unit, "discourse": discourse})


def combiner_inputs(data: Data, scores: Sequence[Matrix], inputs: Sequence[str]) -> Matrix:
    """Return the combiner's inputs, of shape (sentences, features).

    They are the members' `scores`, and the block `discourse` if it is among `inputs`. `neighbours`
    adds the mean score of the adjacent sentences in the turn, of the turn, and of the dialogue.
    `semantic` adds the block `echoes`, which is `discourse` by that input's vectors.
    """
    parts = [np.empty((len(data.rows), 0)), *scores]
    if "neighbours" in inputs and scores:
        mean = pd.DataFrame(np.mean(scores, axis=0))
        dialogue, turn = (mean.groupby(data.rows[k].to_numpy()) for k in ("conversation_id", "id"))
        around = [turn.shift(1), turn.shift(-1), turn.transform("mean"), dialogue.transform("mean")]
        parts += [context.fillna(0).to_numpy() for context in around]
    if "discourse" in inputs:
        parts.append(np.asarray(data.blocks["discourse"]))
    if "semantic" in inputs:
        parts.append(np.asarray(data.blocks["echoes"]))
    return np.hstack(parts)


def importance(logits: Matrix) -> Matrix:
    """Turn logits of shape (sentences, 2) into probabilities of importance, rounded for storage."""
    return np.asarray(np.exp(logits[:, 1] - np.logaddexp(*logits.T))).round(DECIMALS)
