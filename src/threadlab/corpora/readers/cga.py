"""The two official Conversations Gone Awry corpora, with their official splits."""

from pathlib import Path

from threadlab.corpora.convokit import read_conversations
from threadlab.corpora.outcomes import OUTCOMES, outcome_table
from threadlab.corpora.schemas import Tables, utterance_table
from threadlab.corpora.trees import sound_links

SCHEMAS = {"outcomes": OUTCOMES}
WIKIPEDIA_LABEL = "conversation_has_personal_attack"


def read(source: Path) -> Tables:
    utterances, outcomes = [], []
    for name, (meta, rows, row_meta) in read_conversations(source).items():
        if WIKIPEDIA_LABEL in meta:
            derails = meta[WIKIPEDIA_LABEL]
            comments = zip(rows, row_meta, strict=True)
            # The last comment is the attack or its civil counterpart. In CMV it is already gone.
            rows = [row for row, own in comments if not own.get("is_section_header")][:-1]
        else:
            derails = meta["has_removed_comment"]
        if rows:
            utterances += sound_links(rows)
            outcomes.append((name, derails, min(name, str(meta["pair_id"])), meta["split"]))
    return {"utterances": utterance_table(utterances), "outcomes": outcome_table(outcomes)}
