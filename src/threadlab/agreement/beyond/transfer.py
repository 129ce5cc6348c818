"""Scoring the conversations of the other two studies for agreement.

Those studies read the scores from a file, and so import nothing of this one.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.beyond.inputs import combiner_inputs, decide, describe
from threadlab.agreement.beyond.problem import describe_labelled, learn, make_problem
from threadlab.agreement.beyond.settings import SoftLabels
from threadlab.corpora.overlap import overlaps
from threadlab.encoders.pieces import Pieces
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Trainer


def score(
    items: Path,
    vectors: Path,
    tables: dict[str, Path],
    within: str,
    their_vectors: Path,
    inputs: list[str],
    soft: SoftLabels,
    stacking: StackingSettings,
    seed: int,
    scores: Path,
    held_out: Sequence[Path] = (),
) -> None:
    """Job: write to `scores` the probability that each utterance agrees, and disagrees.

    An utterance is judged against its parent, and gets zeros if it has none. The utterances are in
    `tables`, each a file or the file `within` a folder, and their vectors are in `their_vectors`.
    The model learns from the labelled `items` and their `vectors`, without any discussion that
    shares text with those utterances, or that is a group of the items in `held_out`.
    """
    corpora = {name: pd.read_parquet(path / within) for name, path in tables.items()}
    data = describe_labelled(pd.read_parquet(items), vectors, soft, inputs=inputs)
    texts = pd.concat(corpora.values())["text"]
    copied = overlaps(data.rows["quote"] + "\n" + data.rows["response"], texts)
    groups = [
        data.rows.loc[copied, "group"],
        *(pd.read_parquet(file)["group"] for file in held_out),
    ]
    usable = np.flatnonzero(~data.rows["group"].isin(pd.concat(groups)))
    stack = learn(Trainer(make_problem(data), usable, stacking, seed), inputs)[0]
    parts = []
    for name, rows in corpora.items():
        quotes = rows["reply_to"].map(rows.set_index("id")["text"])
        pairs = pd.DataFrame({"quote": quotes.fillna(""), "response": rows["text"]})
        features = describe(pairs, Pieces.load(their_vectors, name), inputs=inputs)
        chances = decide(stack.logits(features, combiner_inputs))[["agree", "disagree"]]
        chances = chances.mask(quotes.isna(), 0)
        parts.append(rows[["conversation_id", "id", "reply_to"]].join(chances).assign(corpus=name))
    pd.concat(parts).to_parquet(scores, index=False)
