"""Reading a user's conversations for the agreement study.

The column `label` says whether a reply agrees with its parent, disagrees, or does neither.
"""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandera.pandas as pa

from threadlab.corpora.labelled import as_utterances, decode, read_conversations
from threadlab.corpora.schemas import Tables
from threadlab.errors import ThreadlabError
from threadlab.importing.inputs import from_file
from threadlab.text.quotations import with_parts

MEANINGS = {"agree": "agree", "disagree": "disagree", "none": "none", "neutral": "none"}
SCHEMAS = {
    "stances": pa.DataFrameSchema(
        {
            "quote_id": pa.Column(str),
            "response_id": pa.Column(str, unique=True),
            "quote": pa.Column(str),
            "label": pa.Column(str, pa.Check.isin(set(MEANINGS.values()))),
        },
        strict=True,
    )
}

log = logging.getLogger("threadlab")


def read(
    file: Path,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> Tables:
    """Return the utterances and stances in `file`. `from_file` describes the options."""
    found = from_file(file, columns, records, encoding, labels=["label"])
    found.require("label")
    comments = read_conversations(found)
    labels = decode(found, comments["label"], MEANINGS, "agree, disagree or none")
    alone = labels.isin(["agree", "disagree"]) & comments["parent"].isna()
    found.refuse(alone, "it has a label, but its parent is not there.")
    comments = with_parts(comments, found.markup)
    if empty := (labels.notna() & (comments["authored"] == "")).sum():
        log.warning(f"Labelled, but left out for having no words of their own: {empty:,}.")
    utterances = as_utterances(comments.assign(text=comments["authored"]))
    links = utterances.rename(columns={"reply_to": "quote_id", "id": "response_id"})
    stances = (
        links[["quote_id", "response_id"]]
        .assign(
            quote=comments["quote"].astype("str").array,
            label=labels.where(comments["authored"] != "").array,
        )
        .dropna()
    )
    if not {"agree", "disagree"} <= set(stances["label"]):
        raise ThreadlabError(
            f"{found.source} needs both replies that agree and ones that disagree."
        )
    return {"utterances": utterances, "stances": stances}
