"""The unlabelled threads on which the structure model and CRAFT are pretrained."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.overlap import normalise, overlaps
from threadlab.derailment.items import as_conversations, joined_text, labelled_conversations
from threadlab.derailment.settings import ThreadSettings
from threadlab.errors import ThreadlabError


def make(
    wiki_trees: Path, iac: Path, labelled: list[Path], settings: ThreadSettings, seed: int
) -> pd.DataFrame:
    """Return threads in the form of items, none of which shares text with the `labelled` corpora.

    Each path is a corpus's folder of tables. `settings` says how many threads are drawn from each.
    """
    known = pd.concat(joined_text(labelled_conversations(tables)) for tables in labelled)
    chosen = []
    for tables, count in ((wiki_trees, settings.wiki_trees), (iac, settings.iac)):
        utterances = pd.read_parquet(tables / "utterances.parquet")
        opening = utterances.groupby("conversation_id").head(settings.comments)
        threads = as_conversations(opening.assign(text=opening["text"].str.split().str.join(" ")))
        threads = threads[threads["texts"].map(len) > 2]  # With fewer there is no parent to choose.
        threads = threads[~overlaps(joined_text(threads), known)]
        chosen.append(threads.sample(frac=1, random_state=seed).head(count))
    rows = pd.concat(chosen)
    if rows.empty:
        raise ThreadlabError("No thread is left to pretrain on: raise derailment.threads.")
    return rows.assign(group=rows["item"], content=joined_text(rows).map(normalise), part="train")
