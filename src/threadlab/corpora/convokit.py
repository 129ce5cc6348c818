"""ConvoKit corpora, as folders or zips, in the current layout and the older one.

Only the two JSON files are opened; the pickles that such a corpus may hold never are.
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from threadlab.corpora.schemas import Utterance
from threadlab.errors import ThreadlabError
from threadlab.threads.convokit import utterance_file


class Conversation(NamedTuple):
    meta: dict[str, Any]
    utterances: list[Utterance]
    """In time order, with their links as the corpus gives them."""
    utterance_meta: list[dict[str, Any]]


def read_conversations(source: Path) -> dict[str, Conversation]:
    """The conversations at `source`: a zip, a corpus folder, or a folder that holds either."""
    records = defaultdict(list)
    with utterance_file(source) as (file, _):
        folder: Any = file.parent  # In a folder or in a zip.
        metas = json.loads((folder / "conversations.json").read_bytes())
        for number, line in enumerate(file.read_bytes().splitlines(), 1):
            if line.strip():
                try:
                    record = json.loads(line)
                    row = _utterance(record)
                except (ValueError, KeyError) as error:
                    raise ThreadlabError(
                        f"{source}: line {number} of utterances.jsonl is not a ConvoKit "
                        f"utterance ({type(error).__name__}: {error})."
                    ) from error
                records[row[0]].append((record.get("timestamp"), row, record.get("meta") or {}))
    conversations = {}
    for name, rows in records.items():
        if all(time is not None for time, _, _ in rows):
            rows.sort(key=lambda row: row[0])
        meta = metas.get(name, {})
        conversations[name] = Conversation(
            meta.get("meta", meta), [row for _, row, _ in rows], [own for _, _, own in rows]
        )
    return conversations


def _utterance(record: dict[str, Any]) -> Utterance:
    def field(name: str, older: str) -> str | None:
        value = record.get(name, record.get(older))
        return None if value is None else str(value)

    return (
        field("conversation_id", "root") or str(record["conversation_id"]),
        str(record["id"]),
        field("reply-to", "reply_to"),
        field("speaker", "user"),
        " ".join((record["text"] or "").split()),
    )
