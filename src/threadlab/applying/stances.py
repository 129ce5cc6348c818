"""Whether each reply agrees with what it answers."""

import pandas as pd

from threadlab.agreement.beyond.inputs import combiner_inputs, decide, describe
from threadlab.agreement.beyond.settings import QUOTE_PIECES
from threadlab.applying.heads import Models


def agreement(comments: pd.DataFrame, models: Models) -> pd.DataFrame:
    """Return each reply's `conversation_id`, `id`, `reply_to`, `label` and `score`.

    The model compares the author's own words with what the reply quotes, or else with its parent.
    A reply with no words of its own is labelled *none*.
    """
    head, replies = models.head("agreement"), comments.dropna(subset="reply_to")
    rows = replies[["conversation_id", "id", "reply_to"]].assign(label="none", score=1.0)
    read = replies[replies["authored"] != ""]
    read, inputs = read[["quote"]].assign(response=read["authored"]), head.stack.inputs
    for portion in models.portions(head, read["response"]):
        pairs = read.loc[pd.Index(list(portion))]
        responses = models.encode(head, list(portion.values()))
        quoted = models.cut(head, pairs["quote"], QUOTE_PIECES) if "pair" in inputs else None
        data = describe(pairs, responses, models.encode(head, quoted) if quoted else None, inputs)
        decided = decide(head.stack.logits(data, combiner_inputs)).set_axis(pairs.index)
        rows.update(decided.rename(columns={"prediction": "label"})[["label", "score"]])
    return rows
