"""Reading a research corpus in ConvoKit's format, with the metadata of its conversations.

Only the JSON files of utterances and conversations are opened, and never a pickle.
"""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing.convokit import utterance_file
from threadlab.importing.inputs import from_file
from threadlab.text.markup import Markup
from threadlab.text.quotations import authored_text, on_one_line


def read_utterances(
    source: Path, meta: Collection[str] = (), markup: Markup = "unknown"
) -> pd.DataFrame:
    """Return the utterances at `source`, in time order within each conversation.

    The columns are those of the utterance table, with links as the corpus gives them, and the
    fields `meta` as text. All other metadata is dropped as each line is read.
    """
    records = from_file(source, labels=meta)
    records.require("conversation_id", "id")
    names = ["conversation_id", "id", "reply_to", "speaker", "text", "timestamp", *meta]
    table = records.table.reindex(columns=names, fill_value="")
    records.refuse(table["conversation_id"] == "", "conversation_id is empty.")
    times = pd.to_numeric(table.pop("timestamp"), errors="coerce")
    conversations = table["conversation_id"]
    # A conversation in which any time is missing keeps the order of the file.
    times = times.where(times.notna().groupby(conversations).transform("all"), 0)
    keys = pd.DataFrame({"conversation": pd.factorize(conversations)[0], "time": times})
    table["text"] = [on_one_line(authored_text(text, markup)) for text in table["text"]]
    table["speaker"] = table["speaker"].where(table["speaker"] != "")
    return table.loc[keys.sort_values(["conversation", "time"], kind="stable").index]


def read_conversation_meta(source: Path, meta: Collection[str]) -> dict[str, dict[str, Any]]:
    """Return the fields `meta` of each conversation at `source`, by the conversation's id."""
    with utterance_file(source) as file:
        folder: Any = file.parent  # It is in a folder or in a zip.
        try:
            entries = json.loads((folder / "conversations.json").read_bytes())
        except (ValueError, KeyError, FileNotFoundError) as error:
            raise ThreadlabError(f"{source} has no readable conversations.json.") from error
    # The older layout has no level named `meta`.
    return {
        name: {field: value for field, value in entry.get("meta", entry).items() if field in meta}
        for name, entry in entries.items()
    }
