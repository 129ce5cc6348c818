"""Agreement scores for the other studies' conversations. They get a file, and import nothing."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.beyond.inputs import combiner_inputs, decide, describe
from threadlab.agreement.beyond.problem import learn, make_problem, read
from threadlab.corpora.overlap import overlaps
from threadlab.learning.stacking.settings import StackingSettings
from threadlab.learning.stacking.stack import Trainer


def score(
    pairs: Path,
    vectors: Path,
    tables: list[Path],
    names: list[str],
    within: str,
    their_vectors: Path,
    inputs: list[str],
    band: float,
    softness: float,
    stacking: StackingSettings,
    seed: int,
    scores: Path,
) -> None:
    """Job: each utterance's chances against its parent; with no parent, both are zero.

    The model sees no discussion that shares text with these conversations.
    """
    corpora = {
        name: pd.read_parquet(path / within) for name, path in zip(names, tables, strict=True)
    }
    data, texts = read(pairs, vectors, band, softness), pd.concat(corpora.values())["text"]
    copied = overlaps(data.rows["quote"] + "\n" + data.rows["response"], texts)
    unseen = np.flatnonzero(~data.rows["group"].isin(data.rows.loc[copied, "group"]))
    stack = learn(Trainer(make_problem(data), unseen, stacking, seed), inputs)[0]
    parts = []
    for name, rows in corpora.items():
        quotes = rows["reply_to"].map(rows.set_index("id")["text"])
        asked = pd.DataFrame({"quote": quotes.fillna(""), "response": rows["text"]})
        described = describe(asked, np.load(their_vectors / f"{name}.npy"))
        own = decide(stack.logits(described, combiner_inputs))[["agree", "disagree"]]
        own = own.mask(quotes.isna(), 0)
        parts.append(rows[["conversation_id", "id", "reply_to"]].join(own).assign(corpus=name))
    pd.concat(parts).to_parquet(scores, index=False)
