"""The risk of a personal attack after each comment."""

import pandas as pd

from threadlab.applying.heads import Models
from threadlab.derailment.beyond.inputs import combiner_inputs, describe, risk


def forecast(comments: pd.DataFrame, models: Models) -> pd.DataFrame:
    """An empty or deleted comment repeats the score before it, which at the start is zero."""
    head = models.head("derailment")
    read = comments[(comments["authored"] != "") | (comments["quoted"] != "")]
    scores = pd.Series(index=comments.index, dtype=float)
    if len(read):
        links = read.assign(id=read.index, reply_to=read["parent"].fillna(-1))
        data = describe(links, models.vectors(head, list(read["text"])))
        scores[read.index] = risk(head.stack.logits(data, combiner_inputs))
    scores = scores.groupby(comments["conversation_id"]).ffill().fillna(0)
    return comments[["conversation_id", "id"]].assign(score=scores, alarm=scores > head.threshold)
