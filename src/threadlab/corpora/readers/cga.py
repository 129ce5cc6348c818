"""The two official Conversations Gone Awry corpora, with their official splits."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path

from threadlab.corpora.convokit import read_conversation_meta, read_utterances
from threadlab.corpora.derailment_labels import OUTCOMES, outcome_table
from threadlab.corpora.schemas import UTTERANCES, Tables, utterance_table
from threadlab.corpora.trees import sound_links

SCHEMAS = {"outcomes": OUTCOMES}
WIKIPEDIA_LABEL = "conversation_has_personal_attack"
CMV_LABEL = "has_removed_comment"
HEADING = "is_section_header"


def read(source: Path) -> Tables:
    """Return the utterances and outcomes of the ConvoKit corpus at `source`, a folder or a zip."""
    metas = read_conversation_meta(source, [WIKIPEDIA_LABEL, CMV_LABEL, "pair_id", "split"])
    on_wikipedia = any(WIKIPEDIA_LABEL in meta for meta in metas.values())
    table = read_utterances(source, [HEADING], "wiki" if on_wikipedia else "markdown")
    comments = table.loc[table[HEADING].str.casefold() != "true", list(UTTERANCES.columns)]
    utterances, outcomes = [], []
    for name, group in groupby(comments.itertuples(index=False, name=None), itemgetter(0)):
        meta, rows = metas[name], list(group)
        if WIKIPEDIA_LABEL in meta:
            # The last comment is the attack or its civil counterpart. In CMV it is already gone.
            derails, rows = meta[WIKIPEDIA_LABEL], rows[:-1]
        else:
            derails = meta[CMV_LABEL]
        if rows:
            utterances += sound_links(rows)
            outcomes.append((name, derails, min(name, str(meta["pair_id"])), meta["split"]))
    return {"utterances": utterance_table(utterances), "outcomes": outcome_table(outcomes)}
