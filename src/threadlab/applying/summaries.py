"""The sentences that belong in each conversation's summary."""

import logging

import pandas as pd

from threadlab.applying.heads import Models
from threadlab.corpora.overlap import normalise
from threadlab.errors import ThreadlabError
from threadlab.summarization.beyond.inputs import combiner_inputs, describe, importance
from threadlab.text.tokens import sentences

# The model calls most of a short thread important, and too many sentences of a long one.
MOST_SHARE = 0.4
MOST_SENTENCES = 10
COLUMNS = ["conversation_id", "id", "speaker", "text", "score"]

log = logging.getLogger("threadlab")


def scored_sentences(comments: pd.DataFrame, models: Models) -> pd.DataFrame:
    """Return a row for each of the authors' own sentences, indexed by its comment's number.

    `score` is the sentence's importance, and `above` says whether that is over the threshold.
    """
    head = models.head("summarization")
    rows = comments[COLUMNS[:3]].assign(text=comments["authored"].map(sentences))
    rows = rows.explode("text").dropna(subset="text").astype({"text": "str"})
    if rows.empty:
        return rows.assign(score=0.0, above=False)
    # Users' ids may recur in another conversation; the records' numbers do not.
    numbered = rows.assign(id=rows.index.astype(str)).reset_index(drop=True)
    numbered["speaker"] = "named " + numbered["speaker"].str.normalize("NFKC").str.casefold()
    data = describe(numbered, models.vectors(head, list(rows["text"])))
    scores = importance(head.stack.logits(data, combiner_inputs))
    return rows.assign(score=scores, above=scores > (head.threshold or 0))


def summarize(comments: pd.DataFrame, models: Models, length: int | None = None) -> pd.DataFrame:
    """Return the chosen sentences of each conversation, in reading order and with none twice.

    They are the `length` best. Without a length they are those that the model calls important:
    at least one, and at most `MOST_SHARE` of all and `MOST_SENTENCES`.
    """
    if length is not None and length < 1:
        raise ThreadlabError("The number of sentences must be at least 1.")
    rows = scored_sentences(comments, models).reset_index(names="number")
    ranked = rows.sort_values("score", ascending=False, kind="stable")
    ranked = ranked.assign(said=ranked["text"].map(normalise))
    ranked = ranked.drop_duplicates(["conversation_id", "said"])
    rank = ranked.groupby("conversation_id").cumcount()
    sizes = ranked.groupby("conversation_id")["score"].transform("size")
    most = (MOST_SHARE * sizes).clip(upper=MOST_SENTENCES)
    chosen = rank < length if length else (rank == 0) | ranked["above"] & (rank < most)
    if silent := comments["conversation_id"].nunique() - rows["conversation_id"].nunique():
        log.info(f"Conversations with no sentence to choose: {silent:,}.")
    return ranked[chosen].sort_index().set_index("number").rename_axis(None)[COLUMNS]
