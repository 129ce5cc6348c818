"""The unlabelled threads on which the structure model and CRAFT are pretrained."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.overlap import normalise, overlaps
from threadlab.derailment.items import as_conversations, joined_text, labelled_conversations
from threadlab.derailment.settings import ThreadSettings
from threadlab.errors import ThreadlabError
from threadlab.text.quotations import excerpt_text


def _with_quotations(utterances: pd.DataFrame, tables: Path) -> pd.Series[str]:
    """Return the texts with what they quote, which is the clearest sign of what they answer."""
    if not (file := tables / "quoting.parquet").exists():
        return utterances["text"]
    raw = utterances["id"].map(pd.read_parquet(file).set_index("id")["raw"])
    return raw.map(excerpt_text, na_action="ignore", markup="forum").fillna(utterances["text"])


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
        texts = _with_quotations(opening, tables).str.split().str.join(" ")
        threads = as_conversations(opening.assign(text=texts))
        threads = threads[threads["texts"].map(len) > 2]  # With fewer there is no parent to choose.
        threads = threads[~overlaps(joined_text(threads), known)]
        chosen.append(threads.sample(frac=1, random_state=seed).head(count))
    rows = pd.concat(chosen)
    if rows.empty:
        raise ThreadlabError("No thread is left to pretrain on: raise derailment.threads.")
    return rows.assign(group=rows["item"], content=joined_text(rows).map(normalise), part="train")
