"""The official CGA validation splits, as Kementchedjhieva and Søgaard prepared them.

Only `src` is input: `reply` holds the attack, and `comment_id` the true number of comments.
"""

import json
import re
from pathlib import Path

from threadlab.corpora.derailment_labels import OUTCOMES, outcome_table
from threadlab.corpora.schemas import Tables, chain, utterance_table

SCHEMAS = {"outcomes": OUTCOMES}
# A comment that was cut to fit the token budget lost its [SEP], but left two spaces.
BOUNDARY = re.compile(r"\[SEP\]| {2,}")
# The tokenizer broke all other markup past reading. The training data have lost these marks too.
WIKI_EMPHASIS = re.compile(r" ?'{2,} ?")


def read(folder: Path) -> Tables:
    utterances, outcomes = [], []
    for source in ("wiki", "cmv"):
        group = surplus = 0
        with (folder / f"{source}.json").open(encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                name = f"{source}-{record['convo_id']}"
                comments = (" ".join(part.split()) for part in BOUNDARY.split(record["src"]))
                texts = [WIKI_EMPHASIS.sub(" ", text).strip() for text in comments if text]
                utterances += chain(name, texts)
                outcomes.append((name, record["tgt"], f"{source}-pair-{group}", source))
                # Matched pairs are neighbours, so a group ends where the two labels draw level.
                surplus += 1 if record["tgt"] else -1
                group += surplus == 0
    return {"utterances": utterance_table(utterances), "outcomes": outcome_table(outcomes)}
