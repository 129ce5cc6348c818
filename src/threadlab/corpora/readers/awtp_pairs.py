"""AWTP sentence pairs, text only. The few-shot splits in the file names are pooled."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.posts import RELATIONS, pair_tables
from threadlab.corpora.schemas import Tables
from threadlab.text.quotations import excerpt_text

SCHEMAS = {"relations": RELATIONS}
LABELS = {"2": "agree", "0": "disagree", "1": "none"}


def read(folder: Path) -> Tables:
    files = sorted(folder.glob("[!.]*.csv"))
    pairs = pd.concat(pd.read_csv(file, dtype=str, na_filter=False) for file in files)
    return pair_tables(
        pairs[["quote_text", "response_text"]].map(excerpt_text, markup="wiki"),
        pairs["relation"].map(LABELS),
    )
