"""From validated tables to the conversations of one test, or the threads to pretrain on.

A row is a conversation: `item`, `group`, `content`, `derails`, `texts`, `parents` (positions, −1
for none), `titled`, and `part`, which is `train`, `val`, `test`, or `folds` for cross-validation.
"""

from pathlib import Path

import pandas as pd

from threadlab.corpora.overlap import linked_groups, normalise, overlaps
from threadlab.derailment.respacing import respace
from threadlab.derailment.settings import ThreadSettings
from threadlab.errors import ThreadlabError


def _threads(utterances: pd.DataFrame) -> pd.DataFrame:
    position = pd.Series(utterances.groupby("conversation_id").cumcount().array, utterances["id"])
    parents = utterances["reply_to"].map(position).fillna(-1).astype(int)
    rows = utterances.assign(parents=parents).groupby("conversation_id", sort=False)
    threads = rows.agg(texts=("text", list), parents=("parents", list))
    return threads.rename_axis("item").reset_index().assign(titled=False)


def _labelled(tables: Path) -> pd.DataFrame:
    outcomes = pd.read_parquet(tables / "outcomes.parquet")
    outcomes = outcomes.rename(columns={"conversation_id": "item", "split": "part"})
    return _threads(pd.read_parquet(tables / "utterances.parquet")).merge(outcomes)


def _joined(rows: pd.DataFrame) -> "pd.Series[str]":
    return rows["texts"].map(" ".join)


def _select(test: str, tables: list[Path]) -> pd.DataFrame:
    rows = _labelled(tables[0])
    match test:
        case "wiki_thinned":
            return rows[rows["part"] != "val"].assign(titled=True)
        case "wiki_validation":
            train = rows[(rows["part"] == "train") & (rows["texts"].map(len) > 1)]
            texts = train["texts"].map(lambda own: [respace(text) for text in own[1:]])
            train = train.assign(texts=texts, parents=train["parents"].str[:-1])
            fuller = _labelled(tables[1]).query("part == 'wiki'")
            return pd.concat([train, fuller.assign(part="test")])
        case "cmv_validation":
            return rows[rows["part"] == "cmv"].assign(part="folds")
    return rows.replace({"part": {"all": "folds"}})


def prepare(test: str, tables: list[Path], conversations: Path) -> None:
    """Job: the conversations of one test, with copies of test text off the training side."""
    rows = _select(test, tables).reset_index(drop=True)
    rows["content"] = _joined(rows).map(normalise)
    if (rows["part"] == "folds").all():
        # A context that occurs twice ties its two groups together.
        linked = linked_groups(rows["group"], "=" + rows["content"])
        rows["group"] = rows.groupby(linked)["group"].transform("min")
    elif test == "wiki_validation":
        # Two differently cut corpora meet here, so a copy need not be exact.
        tested = rows["part"] == "test"
        rows = rows[tested | ~overlaps(rows["content"], rows.loc[tested, "content"])]
    rows.to_parquet(conversations, index=False)


def gather_threads(
    wiki_trees: Path,
    iac: Path,
    labelled: list[Path],
    settings: ThreadSettings,
    seed: int,
    conversations: Path,
) -> None:
    """Job: unlabelled threads that share no text with any labelled conversation."""
    known = pd.concat(_joined(_labelled(tables)) for tables in labelled)
    chosen = []
    for tables, count in ((wiki_trees, settings.wiki_trees), (iac, settings.iac)):
        utterances = pd.read_parquet(tables / "utterances.parquet")
        opening = utterances.groupby("conversation_id").head(settings.comments)
        threads = _threads(opening.assign(text=opening["text"].str.split().str.join(" ")))
        threads = threads[threads["texts"].map(len) > 2]  # With fewer there is no parent to choose.
        threads = threads[~overlaps(_joined(threads), known)]
        chosen.append(threads.sample(frac=1, random_state=seed).head(count))
    rows = pd.concat(chosen)
    if rows.empty:
        raise ThreadlabError("No thread is left to pretrain on: raise derailment.threads.")
    rows = rows.assign(group=rows["item"], content=_joined(rows).map(normalise), part="train")
    rows.to_parquet(conversations, index=False)
