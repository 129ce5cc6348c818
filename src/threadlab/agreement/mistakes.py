"""The mistakes of the model `best`: what kinds there are, and the surest of them."""

import re
from pathlib import Path

import pandas as pd

from threadlab.agreement.terms import OPENING, TERMS
from threadlab.text.tokens import words

LONG = 100  # A long response has more words than this.


def _holds(texts: pd.Series[str], *lists: str) -> pd.Series[bool]:
    terms = (term for name in lists for term in TERMS[name].split(", "))
    pattern = "|".join(r"n['’]t\b" if t == "n't" else rf"\b{re.escape(t)}\b" for t in terms)
    return texts.str.contains(pattern, case=False)


def kinds_of(pairs: pd.DataFrame) -> pd.DataFrame:
    """Return a column for each kind of hard pair, which says which of `pairs` are of that kind.

    `pairs` has a `label` and a `response`. A pair may be of several kinds.
    """
    response, label = pairs["response"], pairs["label"]
    tokens = response.map(words)
    opening = response.str.split().str[:OPENING].str.join(" ")
    agrees, disagrees, neither = (label == name for name in ("agree", "disagree", "none"))
    assents, objects = _holds(response, "agreement"), _holds(response, "negation", "disagreement")
    return pd.DataFrame(
        {
            "All that agree": agrees,
            "Agrees, with no word of assent": agrees & ~assents,
            "Agrees, but has a negation or an objection": agrees & objects,
            "All that disagree": disagrees,
            "Disagrees, but opens with a word of assent": disagrees & _holds(opening, "agreement"),
            "Disagrees, with no negation or objection": disagrees & ~objects,
            "All that do neither": neither,
            "Neither, but has assent, negation or objection": neither & (assents | objects),
            "All pairs": True,
            "Ends in a question": response.str.rstrip().str.endswith("?"),
            f"Has over {LONG} words": tokens.map(len) > LONG,
        }
    )


def analyse(
    items: dict[str, Path], predictions: dict[str, Path], kinds: Path, mistakes: Path, texts: Path
) -> None:
    """Job: count the mistakes of `best` by kind, and find the surest for each label and prediction.

    It reads each data set's `items` and `predictions`. The counts go to `kinds` and the ids to
    `mistakes`. The text goes to `texts`, which is never published.
    """
    counts, surest = [], []
    for name, table in items.items():
        where = [("model", "==", "best"), ("test", "==", name)]
        rows = pd.read_parquet(predictions[name], filters=where)
        rows = rows.merge(pd.read_parquet(table, columns=["item", "quote", "response"]))
        found, wrong = kinds_of(rows), rows["label"] != rows["prediction"]
        tally = {"pairs": found.sum(), "wrong": found[wrong].sum()}
        counts.append(pd.DataFrame(tally).reset_index(names="kind").assign(test=name))
        ranked = rows[wrong].sort_values(["label", "prediction", "score"], kind="stable")
        surest.append(ranked.groupby(["label", "prediction"]).tail(1))
    pd.concat(counts).to_parquet(kinds, index=False)
    examples = pd.concat(surest)
    examples[["test", "item", "label", "prediction", "score"]].to_parquet(mistakes, index=False)
    examples[["test", "item", "quote", "response"]].to_parquet(texts, index=False)
