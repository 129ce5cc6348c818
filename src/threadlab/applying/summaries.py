"""The sentences that belong in each conversation's summary."""

import logging

import pandas as pd

from threadlab.applying.heads import Models
from threadlab.applying.selection import Candidate, choose
from threadlab.corpora.overlap import normalise
from threadlab.errors import ThreadlabError
from threadlab.summarization.beyond.inputs import combiner_inputs, describe, importance
from threadlab.text.tokens import sentences

COLUMNS = ["conversation_id", "id", "speaker", "text", "score"]

log = logging.getLogger("threadlab")


def scored_sentences(comments: pd.DataFrame, models: Models) -> pd.DataFrame:
    """Return a row for each of the authors' own sentences, indexed by its comment's number.

    `score` is the sentence's importance.
    """
    head = models.head("summarization")
    rows = comments[COLUMNS[:3]].assign(text=comments["authored"].map(sentences))
    rows = rows.explode("text").dropna(subset="text").astype({"text": "str"})
    if rows.empty:
        return rows.assign(score=0.0)
    # Users' ids may recur in another conversation; the records' numbers do not.
    numbered = rows.assign(id=rows.index.astype(str)).reset_index(drop=True)
    numbered["speaker"] = "named " + numbered["speaker"].str.normalize("NFKC").str.casefold()
    data = describe(numbered, models.encode(head, models.cut(head, rows["text"])).mean())
    scores = importance(head.stack.logits(data, combiner_inputs))
    return rows.assign(score=scores)


def summarize(comments: pd.DataFrame, models: Models, length: int | None = None) -> pd.DataFrame:
    """Return the chosen sentences of each conversation, in reading order and with none twice.

    There are `length` of them or, without a length, enough for about a fifth of the words.
    """
    if length is not None and length < 1:
        raise ThreadlabError("The number of sentences must be at least 1.")
    rows = scored_sentences(comments, models).reset_index(names="number")
    ranked = rows.sort_values("score", ascending=False, kind="stable")
    ranked = ranked.assign(said=ranked["text"].map(normalise))
    ranked = ranked.drop_duplicates(["conversation_id", "said"])
    words = rows["text"].str.split().map(len).groupby(rows["conversation_id"]).sum()
    # A comment with no speaker has one of its own.
    speakers = ranked["speaker"].str.casefold().astype(object).fillna(ranked["number"])
    candidates = list(map(Candidate, ranked["text"], ranked["score"], speakers, strict=True))
    chosen = [
        int(places[pick])
        for name, places in ranked.groupby("conversation_id").indices.items()
        for pick in choose([candidates[place] for place in places], length, words[str(name)])
    ]
    if silent := comments["conversation_id"].nunique() - rows["conversation_id"].nunique():
        log.info(f"Conversations with no sentence to choose: {silent:,}.")
    return ranked.iloc[chosen].sort_index().set_index("number").rename_axis(None)[COLUMNS]
