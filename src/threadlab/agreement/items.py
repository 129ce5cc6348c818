"""The items of the agreement study: quote-response pairs, labelled by each corpus's rule.

A row has `item`, `group`, `fold`, `content`, `label`, `quote` and `response`. If it is `threaded`,
then `quote_is_root`, `same_author` and `depth` give its place in the thread.
"""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.core.calls import Call
from threadlab.corpora.overlap import linked_groups, normalise
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import assign_folds

MEANT = {"supported": "agree", "disputed": "disagree", "clarified": "none"}


def in_threads(utterances: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """`links` (`quote_id`, `response_id`) with the two posts' text and places in the thread.

    A quote with no id is from outside the thread: neither its root nor the responder's own.
    """
    depth: dict[str, int] = {}
    for own, parent in zip(utterances["id"], utterances["reply_to"], strict=True):
        depth[own] = depth.get(parent, -1) + 1
    posts = utterances.set_index("id")
    quote, response = (posts.reindex(links[name]) for name in ("quote_id", "response_id"))
    roots = utterances.groupby("conversation_id")["id"].first()
    described = pd.DataFrame(
        {
            "item": links["quote_id"] + ">" + links["response_id"].str.partition(":")[2],
            "group": response["conversation_id"].array,
            "quote": quote["text"].array,
            "response": response["text"].array,
            "quote_is_root": links["quote_id"].isin(roots),
            "same_author": np.asarray(quote["speaker"].array == response["speaker"].array),
            "depth": links["response_id"].map(depth),
            "threaded": True,
        }
    )
    return links.join(described.drop(columns=links.columns, errors="ignore"))


def by_rule_none(pairs: pd.DataFrame) -> "pd.Series[bool]":
    """The pairs that ABCD calls *none* whatever they say."""
    return pairs["quote_is_root"] | pairs["same_author"]


def _replies(utterances: pd.DataFrame) -> pd.DataFrame:
    links = utterances.rename(columns={"reply_to": "quote_id", "id": "response_id"})
    return in_threads(utterances, links[["quote_id", "response_id"]].dropna())


def by_sides(utterances: pd.DataFrame, sides: pd.DataFrame) -> pd.DataFrame:
    """The ABCD rule. A pair is dropped if its label depends on a side that a post lacks."""
    pairs, posts = _replies(utterances), sides.set_index("id")
    quote, response = (pairs[name].map(posts["side"]) for name in ("quote_id", "response_id"))
    pairs["label"] = np.select(
        [by_rule_none(pairs), quote == response], ["none", "agree"], "disagree"
    )
    pairs["meant"] = pairs["response_id"].map(posts["intent"]).map(MEANT)
    return pairs[by_rule_none(pairs) | (quote.notna() & response.notna())]


def by_rating(utterances: pd.DataFrame, ratings: pd.DataFrame, band: float) -> pd.DataFrame:
    """The rated spans."""
    rating = ratings["rating"]
    labels = np.select([rating > band, rating < -band], ["agree", "disagree"], "none")
    return in_threads(utterances, ratings.assign(label=labels))


def by_majority(utterances: pd.DataFrame, spans: pd.DataFrame) -> pd.DataFrame:
    """Pairs of whole posts, with the commonest label of their spans; ties are dropped."""
    posts = ["quote_id", "response_id"]
    votes = spans.groupby([*posts, "label"]).size().rename("votes").reset_index()
    top = votes[votes["votes"] == votes.groupby(posts)["votes"].transform("max")]
    return in_threads(utterances, top.drop_duplicates(posts, keep=False).drop(columns="votes"))


def unrated_none(utterances: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """Replies to the root or to oneself, among the posts that nobody rated."""
    pairs = _replies(utterances)
    unrated = ~pairs["response_id"].isin(ratings["response_id"])
    return pairs[by_rule_none(pairs) & unrated].assign(label="none")


def threadless(utterances: pd.DataFrame, relations: pd.DataFrame) -> pd.DataFrame:
    """Pairs that are text only. Those that share a text are one group."""
    texts = utterances.groupby("conversation_id")["text"].agg(quote="first", response="last")
    pairs = relations.join(texts, on="conversation_id")
    groups = linked_groups(pairs["quote"].map(normalise), pairs["response"].map(normalise))
    nowhere = {"threaded": False, "quote_is_root": False, "same_author": False, "depth": 0}
    return pairs.assign(item=pairs["conversation_id"], group=groups.astype(str), **nowhere)


def make(tables: Path, band: float, splits: SplitSettings, cut: Call | None = None) -> pd.DataFrame:
    """The pairs of a corpus, each with the fold of its discussion.

    The label table that the corpus has decides the rule. A rating within `band` of zero is *none*.
    For a rated corpus, `cut` makes other pairs from the utterances and the rated spans.
    """
    read = {file.stem: pd.read_parquet(file) for file in tables.glob("*.parquet")}
    utterances = read["utterances"]
    if "sides" in read:
        rows = every = by_sides(utterances, read["sides"])
    elif "stances" in read:
        rows = every = in_threads(utterances, read["stances"])
    elif "relations" in read:
        rows = every = threadless(utterances, read["relations"])
    else:
        spans = by_rating(utterances, read["ratings"], band)
        rows = cut.bind()(utterances, spans) if cut else spans
        # Every cut of the corpus gives a discussion the same fold.
        every = pd.concat([spans, unrated_none(utterances, spans).drop_duplicates("group")])
    folds = assign_folds(every["group"], splits.folds, splits.seed)
    both = rows["quote"].map(normalise) + "\n" + rows["response"].map(normalise)
    return rows.assign(
        fold=rows["group"].map(dict(zip(every["group"], folds, strict=True))),
        content=both.map(lambda text: hashlib.sha256(text.encode()).hexdigest()[:24]),
    )
