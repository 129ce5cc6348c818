"""The IAC's rated responses, each with the crowd's ratings of hostility and of disagreement."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.derailment_labels import tone_schema, tone_tables
from threadlab.corpora.readers import iac
from threadlab.corpora.schemas import Tables

SCHEMAS = {"tones": tone_schema("hostility", "disagreement")}
SCALES = ["attack", "nicenasty"]  # Each runs from −5, for hostile, to 5.


def read(folder: Path) -> Tables:
    rated = pd.read_csv(folder / "qr_averages.csv", usecols=["key", *SCALES])
    items = rated["key"].str.strip("()").str.replace(", ", "-")
    niceness = rated[SCALES].mean(axis=1).groupby(items).mean()
    spans = iac.read(folder)["ratings"]
    comments = spans[["item"]].assign(
        group=spans["conversation_id"],
        text=spans["response"],
        hostility=(5 - spans["item"].map(niceness)) / 10,
        disagreement=(5 - spans["rating"]) / 10,
    )
    return tone_tables(comments.dropna())
