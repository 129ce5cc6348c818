"""Turning a user's records into the table of comments, with every comment accounted for."""

import logging

import pandas as pd

from threadlab.importing import limits
from threadlab.importing.fields import ABSENT
from threadlab.importing.ids import ROUNDED, bare
from threadlab.importing.links import (
    conversations_from_trees,
    find_parents,
    has_link,
    names_opening_post,
    parents_first,
)
from threadlab.importing.messages import option
from threadlab.importing.records import Records
from threadlab.importing.times import read_times

log = logging.getLogger("threadlab")


def _with_defaults(records: Records) -> pd.DataFrame:
    """Return the records with ids, and with an empty column for each other one that they lack."""
    table = records.table.copy(deep=False)
    for name in ("conversation_id", "id", "reply_to", "speaker"):
        if name not in table:
            table[name] = ""
    if (table["id"] == "").all():
        table["id"] = pd.RangeIndex(1, len(table) + 1).astype("str")
    records.refuse(table["id"] == "", "id is empty.")
    for name in ("conversation_id", "id", "reply_to"):
        records.refuse(
            table[name].str.fullmatch(ROUNDED),
            f"{name} holds floats too long to be exact: export and read ids as text.",
        )
    long = table["text"].str.len() > limits.COMMENT_CHARACTERS
    records.refuse(long, f"text is over the limit of {limits.COMMENT_CHARACTERS:,} characters.")
    return table


def _conversations(records: Records, table: pd.DataFrame) -> pd.Series[str]:
    """Return each record's conversation, under the first of the ways in which its id is written."""
    names = table["conversation_id"]
    if records.linked and (names == "").any():
        names = conversations_from_trees(records, table)
    elif (names == "").all():
        return pd.Series("1", table.index, dtype="str")
    records.refuse(names == "", "conversation_id is empty.")
    first: dict[str, str] = {}
    return names.map({name: first.setdefault(bare(name), name) for name in names.unique()})


def _check_conversations(records: Records, table: pd.DataFrame) -> None:
    naming = option("columns", "conversation_id=COLUMN")
    advice = f" If a column holds the conversations, name it, as in {naming}."
    advice = advice if "conversation_id" in records.lacking else ""
    lengths = table["text"].str.len().groupby(table["conversation_id"])
    for unit, sizes, limit in (
        ("comments", lengths.cumcount() + 1, limits.THREAD_COMMENTS),
        ("characters", lengths.cumsum(), limits.THREAD_CHARACTERS),
    ):
        over = f"its conversation is over the limit of {limit:,} {unit}.{advice}"
        records.refuse(sizes > limit, over)
    again = table.duplicated(["conversation_id", "id"])
    if again.any():
        name = table["id"][again].iloc[0]
        records.refuse(again, f"the id {name[:80]!r} occurs twice in its conversation.{advice}")


def _in_time_order(records: Records, table: pd.DataFrame) -> pd.DataFrame:
    """Sort each conversation by time. Conversations stay in the order in which they first occur."""
    keys = pd.DataFrame({"conversation": pd.factorize(table["conversation_id"])[0]}, table.index)
    if "timestamp" in table and not table["timestamp"].str.casefold().isin(ABSENT).all():
        times = read_times(records, table["timestamp"], table["conversation_id"])
        if blank := times.isna().sum():
            log.info(f"With no timestamp, and kept after the row above: {blank:,}.")
        keys["time"] = times.groupby(keys["conversation"]).ffill()
    return table.loc[keys.sort_values(list(keys.columns), kind="stable", na_position="first").index]


def read_threads(records: Records) -> pd.DataFrame:
    """Return the comments by record number, in time order in each conversation, parents first.

    The columns are the user's `conversation_id`, `id`, `reply_to`, `speaker`, `text` and labels,
    and `parent`, the parent's record number. A link to a missing comment stays in `reply_to`, but
    a link to a missing opening post does not.
    """
    table = _with_defaults(records)
    to_opening_post = names_opening_post(table)
    table["conversation_id"] = _conversations(records, table)
    _check_conversations(records, table)
    table = _in_time_order(records, table)
    if records.chat or not records.linked:
        before = table.groupby("conversation_id")["id"].shift(1).fillna("")
        table["reply_to"] = table["reply_to"].where(table["reply_to"] != "", before)
    found = find_parents(table)
    parents = {number: parent for number, parent in found.items() if number != parent}
    table = table.loc[parents_first(records, table.index.tolist(), parents)]
    table["parent"] = pd.Series(parents, dtype="Int64")
    unmatched = has_link(table) & ~table.index.isin(found)
    top_level = unmatched & to_opening_post[table.index]
    missing = table["reply_to"].where(unmatched & ~top_level)
    remarks = {
        "Replies to an opening post that is not there, and so read as top-level": top_level.sum(),
        "Replies to a comment that is not in their conversation": missing.count(),
        "Their own parent, and so read as having none": len(found) - len(parents),
    }
    for remark, count in remarks.items():
        if count:
            log.info(f"{remark}: {count:,}.")
    table["reply_to"] = table["parent"].map(table["id"]).fillna(missing).astype("str")
    table["speaker"] = table["speaker"].where(table["speaker"] != "")
    return table.drop(columns=["nested_in", "opens", "timestamp"], errors="ignore")
