"""Agreeing and disagreeing ABCD pairs, text only, as Lei and Huang published them."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.posts import RELATIONS, pair_tables
from threadlab.corpora.schemas import Tables
from threadlab.text.quotations import excerpt_text

SCHEMAS = {"relations": RELATIONS}


def read(folder: Path) -> Tables:
    pairs = pd.concat(
        pd.read_csv(folder / f"{label}_dev.csv", sep="\t", dtype=str, na_filter=False).assign(
            label=label
        )
        for label in ("agree", "disagree")
    )
    return pair_tables(
        pairs[["quote_text", "response_text"]].map(excerpt_text, markup="forum"), pairs["label"]
    )
