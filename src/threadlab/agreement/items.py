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
    """Add the posts' text and their place in the thread to `links` (`quote_id`, `response_id`).

    A quote with no id comes from outside the thread, and so counts neither as the root nor as the
    responder's post.
    """
    depth: dict[str, int] = {}
    for post, parent in zip(utterances["id"], utterances["reply_to"], strict=True):
        depth[post] = depth.get(parent, -1) + 1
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


def by_rule_none(pairs: pd.DataFrame) -> pd.Series[bool]:
    """Return whether each pair replies to the root or to oneself, which ABCD calls *none*."""
    return pairs["quote_is_root"] | pairs["same_author"]


def _replies(utterances: pd.DataFrame) -> pd.DataFrame:
    links = utterances.rename(columns={"reply_to": "quote_id", "id": "response_id"})
    return in_threads(utterances, links[["quote_id", "response_id"]].dropna())


def by_sides(utterances: pd.DataFrame, sides: pd.DataFrame) -> pd.DataFrame:
    """Label every reply by the side rule of ABCD, and return the pairs.

    A reply to the root or to oneself is *none*. Any other agrees if both posts are on the same
    side, and disagrees if not; it is dropped if a side is unknown. The column `meant` has the label
    that the poster's stated intent implies.
    """
    pairs, posts = _replies(utterances), sides.set_index("id")
    quote, response = (pairs[name].map(posts["side"]) for name in ("quote_id", "response_id"))
    pairs["label"] = np.select(
        [by_rule_none(pairs), quote == response], ["none", "agree"], "disagree"
    )
    pairs["meant"] = pairs["response_id"].map(posts["intent"]).map(MEANT)
    return pairs[by_rule_none(pairs) | (quote.notna() & response.notna())]


def by_rating(utterances: pd.DataFrame, ratings: pd.DataFrame, band: float) -> pd.DataFrame:
    """Return the rated spans as pairs. A rating within `band` of zero is labelled *none*."""
    rating = ratings["rating"]
    labels = np.select([rating > band, rating < -band], ["agree", "disagree"], "none")
    return in_threads(utterances, ratings.assign(label=labels))


def by_majority(utterances: pd.DataFrame, spans: pd.DataFrame) -> pd.DataFrame:
    """Return pairs of whole posts, with the commonest label of their `spans`. Ties are dropped."""
    posts = ["quote_id", "response_id"]
    votes = spans.groupby([*posts, "label"]).size().rename("votes").reset_index()
    top = votes[votes["votes"] == votes.groupby(posts)["votes"].transform("max")]
    return in_threads(utterances, top.drop_duplicates(posts, keep=False).drop(columns="votes"))


def unrated_none(utterances: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """Return the unrated replies to the root or to oneself, as pairs labelled *none*."""
    pairs = _replies(utterances)
    unrated = ~pairs["response_id"].isin(ratings["response_id"])
    return pairs[by_rule_none(pairs) & unrated].assign(label="none")


def threadless(utterances: pd.DataFrame, relations: pd.DataFrame) -> pd.DataFrame:
    """Return the pairs of a corpus without threads.

    Pairs form one group if they share a text or, where the corpus names it, their `thread`.
    """
    texts = utterances.groupby("conversation_id")["text"].agg(quote="first", response="last")
    pairs = relations.join(texts, on="conversation_id")
    keys = [pairs["quote"].map(normalise), pairs["response"].map(normalise)]
    groups = linked_groups(*keys, *([] if "thread" not in pairs else ["=" + pairs.pop("thread")]))
    nowhere = {"threaded": False, "quote_is_root": False, "same_author": False, "depth": 0}
    return pairs.assign(item=pairs["conversation_id"], group=groups.astype(str), **nowhere)


def make(tables: Path, band: float, splits: SplitSettings, cut: Call | None = None) -> pd.DataFrame:
    """Return the pairs of the corpus in the folder `tables`, each with its discussion's fold.

    The label table that the corpus has decides the rule. A rating within `band` of zero is *none*.
    For a rated corpus, `cut` makes other pairs from the utterances and the rated spans.
    """
    by_name = {file.stem: pd.read_parquet(file) for file in tables.glob("*.parquet")}
    utterances = by_name["utterances"]
    if "sides" in by_name:
        rows = all_pairs = by_sides(utterances, by_name["sides"])
    elif "stances" in by_name:
        rows = all_pairs = in_threads(utterances, by_name["stances"])
    elif "relations" in by_name:
        rows = all_pairs = threadless(utterances, by_name["relations"])
    else:
        spans = by_rating(utterances, by_name["ratings"], band)
        rows = cut.bind()(utterances, spans) if cut else spans
        # Every cut of the corpus gives a discussion the same fold.
        all_pairs = pd.concat([spans, unrated_none(utterances, spans).drop_duplicates("group")])
    folds = assign_folds(all_pairs["group"], splits.folds, splits.seed)
    pair_texts = rows["quote"].map(normalise) + "\n" + rows["response"].map(normalise)
    return rows.assign(
        fold=rows["group"].map(dict(zip(all_pairs["group"], folds, strict=True))),
        content=pair_texts.map(lambda text: hashlib.sha256(text.encode()).hexdigest()[:24]),
    )
