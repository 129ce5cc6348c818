"""Reading a user's own topic: a table with one labelled sentence per row, in reading order.

Columns: `conversation_id`, `speaker`, `text`, `important`, and optionally `thread`, which keeps
conversations together in one fold.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from threadlab.corpora.labelled import TRUTH
from threadlab.corpora.schemas import Tables, chain, utterance_table
from threadlab.corpora.sentences import SENTENCES, label_tables
from threadlab.errors import ThreadlabError
from threadlab.importing.inputs import from_file

SCHEMAS = {"sentences": SENTENCES}
REQUIRED = ["conversation_id", "speaker", "text", "important"]


def read(
    file: Path,
    columns: Mapping[str, str] | None = None,
    records: str | None = None,
    encoding: str | None = None,
) -> Tables:
    """Return the utterances and sentences in `file`. `from_file` describes the options."""
    found = from_file(file, columns, records, encoding, labels=["important", "thread"])
    found.require(*REQUIRED)
    conversations = defaultdict(list)
    for number, row in found.table.to_dict("index").items():
        if empty := [name for name in [*REQUIRED, "thread"] if row.get(name) == ""]:
            raise found.fault(number, f"{empty[0]} is empty.")
        if row["important"].casefold() not in TRUTH:
            raise found.fault(number, "important must be 1 or 0, or yes or no.")
        tidied = {"speaker": row["speaker"].casefold(), "text": " ".join(row["text"].split())}
        conversations[row["conversation_id"]].append(row | tidied)
    utterances = []
    sentences: list[Any] = []
    for name, rows in conversations.items():
        turns = [list(turn) for _, turn in groupby(rows, key=lambda row: row["speaker"])]
        texts = [" ".join(row["text"] for row in turn) for turn in turns]
        utterances += chain(name, texts, [turn[0]["speaker"] for turn in turns])
        numbered = ((turn, row) for turn, spoken in enumerate(turns) for row in spoken)
        for number, (turn, row) in enumerate(numbered):
            group, important = row.get("thread", name), TRUTH[row["important"].casefold()]
            sentences.append(
                (name, f"{name}:{turn}", f"{name}/{number}", group, row["text"], important)
            )
    if len({important for *_, important in sentences}) < 2:
        raise ThreadlabError(f"{found.source} needs both important and unimportant sentences.")
    return {"utterances": utterance_table(utterances), **label_tables(sentences=sentences)}
