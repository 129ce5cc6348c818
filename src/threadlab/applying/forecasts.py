"""The risk of a personal attack after each comment."""

import pandas as pd

from threadlab.applying.heads import Models
from threadlab.derailment.beyond.inputs import combiner_inputs, describe, risk
from threadlab.text.quotations import on_one_line


def forecast(comments: pd.DataFrame, models: Models) -> pd.DataFrame:
    """Return each comment's `conversation_id`, `id`, `score` and `alarm`.

    The model reads the author's own words, as it does in the study. A comment with none repeats
    the score before it, which at the start of a conversation is zero.
    """
    head = models.head("derailment")
    read = comments[comments["authored"] != ""]
    scores = pd.Series(index=comments.index, dtype=float)
    if len(read):
        texts = read["authored"].map(on_one_line)
        links = read.assign(id=read.index, reply_to=read["parent"].fillna(-1), text=texts)
        data = describe(links, models.vectors(head, list(texts)))
        scores[read.index] = risk(head.stack.logits(data, combiner_inputs))
    scores = scores.groupby(comments["conversation_id"]).ffill().fillna(0)
    return comments[["conversation_id", "id"]].assign(score=scores, alarm=scores > head.threshold)
