"""Crowd-labelled pairs of Reddit comments from DEBAGREEMENT. The two files are pooled."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.posts import GROUPED_RELATIONS, pair_tables
from threadlab.corpora.schemas import Tables
from threadlab.text.quotations import flattened_text

SCHEMAS = {"relations": GROUPED_RELATIONS}
LABELS = {"0": "disagree", "1": "none", "2": "agree"}
TEXTS = {"body_parent": "quote_text", "body_child": "response_text"}


def read(folder: Path) -> Tables:
    # The other columns hold user names, and the raters' agreement, which tells of the label.
    columns = [*TEXTS, "label", "submission_id"]
    pairs = pd.concat(
        pd.read_csv(folder / f"{part}.csv", usecols=columns, dtype=str, na_filter=False)
        for part in ("dev", "test")
    )
    texts = pairs[list(TEXTS)].map(flattened_text, markup="markdown").rename(columns=TEXTS)
    tables = pair_tables(texts, pairs["label"].map(LABELS))
    tables["relations"]["thread"] = pairs["submission_id"].to_numpy()
    return tables
