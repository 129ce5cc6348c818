"""A user's conversations for the agreement study: `label` says how a reply takes its parent."""

from pathlib import Path

import pandera.pandas as pa

from threadlab.corpora.labelled import as_utterances, decode, read_labelled
from threadlab.corpora.quotations import split_quotations
from threadlab.corpora.schemas import Tables
from threadlab.errors import ThreadlabError

MEANINGS = {"agree": "agree", "disagree": "disagree", "none": "none", "neutral": "none"}
SCHEMAS = {
    "stances": pa.DataFrameSchema(
        {
            "quote_id": pa.Column(str),
            "response_id": pa.Column(str, unique=True),
            "label": pa.Column(str, pa.Check.isin(set(MEANINGS.values()))),
        },
        strict=True,
    )
}


def read(file: Path) -> Tables:
    records, comments = read_labelled(file, ["label"])
    labels = decode(records, comments["label"], MEANINGS, "agree, disagree or none")
    alone = labels.isin(["agree", "disagree"]) & comments["parent"].isna()
    records.refuse(alone, "it has a label, but its parent is not there.")
    own = [split_quotations(text)[0] for text in comments["text"]]
    utterances = as_utterances(comments.assign(text=own))
    links = utterances.rename(columns={"reply_to": "quote_id", "id": "response_id"})
    stances = links[["quote_id", "response_id"]].assign(label=labels.array).dropna()
    if not {"agree", "disagree"} <= set(stances["label"]):
        raise ThreadlabError(f"{file} needs both replies that agree and ones that disagree.")
    return {"utterances": utterances, "stances": stances}
