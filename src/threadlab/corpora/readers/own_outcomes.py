"""Reading a user's conversations for the derailment study.

`attack` marks a comment that is one; it and all after it are withheld. Where the attacks are
already gone, `derails` labels the conversation. `thread` keeps conversations in one fold.
"""

import logging
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from threadlab.corpora.derailment_labels import OUTCOMES
from threadlab.corpora.labelled import TRUTH, as_utterances, decode, read_conversations
from threadlab.corpora.schemas import Tables
from threadlab.errors import ThreadlabError
from threadlab.importing.inputs import from_file
from threadlab.text.quotations import authored_text, on_one_line

SCHEMAS = {"outcomes": OUTCOMES}
MOST_COMMENTS = 200  # Some baselines read every prefix as a text of its own.

log = logging.getLogger("threadlab")


def read(
    file: Path,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> Tables:
    """Return the utterances and outcomes in `file`. `from_file` describes the options."""
    found = from_file(file, columns, records, encoding, labels=["attack", "derails", "thread"])
    if "derails" in found.lacking and "attack" in found.lacking:
        raise ThreadlabError(f"{found.lacking['attack']} A column named derails would do too.")
    comments = read_conversations(found)
    conversation = comments["conversation_id"]

    def one_each(values: pd.Series) -> pd.Series:
        first = values.groupby(conversation).transform("first")
        odd = first.isna() | values.notna() & (values != first)
        found.refuse(odd, f"{values.name} needs one value in each conversation.")
        return first

    marks = {
        name: decode(found, comments[name], TRUTH, "yes or no")
        for name in ("attack", "derails")
        if name in comments
    }
    attack = marks["attack"].eq(True) if "attack" in marks else pd.Series(False, comments.index)
    derails = attack.groupby(conversation).transform("any")
    if "derails" in marks:
        derails |= one_each(marks["derails"]).astype(bool)
    threads = comments.get("thread", conversation)
    labelled = comments.assign(derails=derails, group=one_each(threads.where(threads != "")))
    civil = labelled[~attack.groupby(conversation).cummax()]
    long = civil.groupby("conversation_id").cumcount() >= MOST_COMMENTS
    found.refuse(long, f"a labelled conversation may have at most {MOST_COMMENTS} comments.")
    outcomes = civil.drop_duplicates("conversation_id").assign(split="all")
    if opened := conversation.nunique() - len(outcomes):
        log.warning(f"Conversations left out, since they open with an attack: {opened:,}.")
    if outcomes["derails"].nunique() < 2:
        raise ThreadlabError(
            f"{found.source} needs both conversations that derail and ones that do not."
        )
    civil = civil.assign(
        text=civil["text"].map(authored_text, markup=found.markup).map(on_one_line)
    )
    return {"utterances": as_utterances(civil), "outcomes": outcomes[list(OUTCOMES.columns)]}
