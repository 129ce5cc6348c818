"""A third party's cut of CGA-WIKI. Each conversation's first utterance is its section title."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.derailment_labels import OUTCOMES, outcome_table
from threadlab.corpora.schemas import Tables, chain, utterance_table
from threadlab.text.quotations import flattened_text

SCHEMAS = {"outcomes": OUTCOMES}


def read(folder: Path) -> Tables:
    rows = pd.read_csv(folder / "balancedTokenSep.csv", keep_default_na=False).to_dict("records")
    utterances, outcomes = [], []
    for row in rows:
        title, *comments = map(str.strip, row["text"].split("[SEP]"))
        texts = (
            flattened_text(text, "wiki") for text in [title.strip("= "), *filter(None, comments)]
        )
        utterances += chain(row["id"], list(texts))
        outcomes.append((row["id"], row["label"], row["id"], row["split"]))
    return {"utterances": utterance_table(utterances), "outcomes": outcome_table(outcomes)}
