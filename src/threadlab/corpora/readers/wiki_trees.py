"""Unlabelled Wikipedia talk conversations with their reply trees (Conversation AI's wikidetox)."""

import json
import re
from pathlib import Path

import pandas as pd
import pandera.pandas as pa

from threadlab.corpora.schemas import Tables, Utterance, utterance_table
from threadlab.corpora.trees import sound_links
from threadlab.text.quotations import flattened_text

SCHEMAS: dict[str, pa.DataFrameSchema] = {}
# Indents give a comment's depth away.
INDENT = re.compile(r"^[\s:*]+|(?<=\s):+", re.MULTILINE)
# Wikidetox writes a link as [WIKI_LINK: page@label], [page@label] or [EXTERNAL_LINK: label].
LINK = re.compile(r"\[(?:[A-Z]+_LINK: ?(?:[^\]\[@]*@)?|[^\]\[@]*@)([^\]\[]*)\]")


def read(folder: Path) -> Tables:
    conversations = json.loads((folder / "conversations.json").read_bytes())
    conversations += map(json.loads, pd.read_csv(folder / "reannotation.csv")["conversations"])
    distinct = {next(iter(comments)): comments for comments in conversations}
    rows: list[Utterance] = []
    for name, comments in distinct.items():
        rows += sound_links(
            (
                name,
                f"{name}:{key}",
                f"{name}:{c['parent_id']}",
                c["user_text"],
                _clean(c["content"]),
            )
            for key, c in comments.items()
        )
    return {"utterances": utterance_table(rows)}


def _clean(content: str) -> str:
    return flattened_text(LINK.sub(r"\1", INDENT.sub("", content)), "wiki").strip("= ")
