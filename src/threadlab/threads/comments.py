"""From a user's records to the utterance table, with every comment accounted for."""

import logging
from collections import defaultdict
from collections.abc import Collection

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.threads.records import ABSENT, Records
from threadlab.threads.spreadsheet import COLUMNS
from threadlab.threads.times import read_times

COMMENT_CHARACTERS = 200_000  # Five times what Reddit allows in a post.
THREAD_COMMENTS = 250_000
# How exports say that there is no parent, unless a comment has such an id.
NO_PARENT = (*ABSENT, "0", "-1")

log = logging.getLogger("threadlab")


def _table(records: Records, labels: Collection[str]) -> pd.DataFrame:
    """The records by number, with the defaults filled in and the limits checked."""
    if not records.rows:
        raise ThreadlabError(f"{records.source} holds no comments.")
    given = {name for row in records.rows.values() for name in row}
    read = [name for name in [*COLUMNS, *labels] if name in given]
    if (unread := sorted(given - {*read, ""})) and (absent := sorted(set(COLUMNS) - given)):
        log.info(f"No column {', '.join(absent)}. Not read: {', '.join(unread)[:200]!r}.")
    rows = [[row.get(name, "") for name in read] for row in records.rows.values()]
    table = pd.DataFrame(rows, list(records.rows), read, dtype="str")
    defaults = {"conversation_id": "1", "id": [str(n + 1) for n in range(len(table))]}
    for name, default in defaults.items():
        if name not in table or (table[name] == "").all():
            table[name] = default
        records.refuse(table[name] == "", f"{name} is empty.")
    long = table["text"].str.len() > COMMENT_CHARACTERS
    records.refuse(long, f"text is over the limit of {COMMENT_CHARACTERS:,} characters.")
    late = table.groupby("conversation_id").cumcount() >= THREAD_COMMENTS
    records.refuse(late, f"its conversation is over the limit of {THREAD_COMMENTS:,} comments.")
    again = table.duplicated(["conversation_id", "id"])
    if again.any():
        name = table["id"][again].iloc[0]
        records.refuse(again, f"the id {name[:80]!r} occurs twice in its conversation.")
    return table


def _in_time_order(records: Records, table: pd.DataFrame) -> pd.DataFrame:
    """Conversations stay in the order in which they first occur."""
    keys = pd.DataFrame({"conversation": pd.factorize(table["conversation_id"])[0]}, table.index)
    if "timestamp" in table and not table["timestamp"].str.casefold().isin(ABSENT).all():
        times = read_times(records, table["timestamp"], table["conversation_id"])
        if blank := times.isna().sum():
            log.info(f"With no timestamp, and kept after the row above: {blank:,}.")
        keys["time"] = times.groupby(keys["conversation"]).ffill()
    return table.loc[keys.sort_values(list(keys.columns), kind="stable", na_position="first").index]


def _parents(table: pd.DataFrame) -> dict[int, int]:
    """The parent of each record that has one in its conversation, by number."""
    number = {(name, own): n for n, name, own in table[["conversation_id", "id"]].itertuples()}
    # A column of whole numbers with gaps is often saved with decimals.
    found = (
        (own, number.get((name, link), number.get((name, link.removesuffix(".0")))))
        for own, name, link in table[["conversation_id", "reply_to"]].itertuples()
    )
    return {own: parent for own, parent in found if parent is not None}


def _parents_first(records: Records, order: list[int], parents: dict[int, int]) -> list[int]:
    """`order`, except that a reply which comes too soon waits for its parent."""
    placed: dict[int, None] = {}
    waiting = defaultdict(list)
    for number in order:
        if number in parents and parents[number] not in placed:
            waiting[parents[number]].append(number)
            continue
        ready = [number]
        while ready:
            placed[own := ready.pop()] = None
            ready += reversed(waiting.pop(own, []))
    if waiting:
        seen, number = set(), next(iter(waiting))
        while number not in seen:
            seen.add(number)
            number = parents[number]
        raise records.fault(number, "reply_to makes a cycle: this comment is its own ancestor.")
    return list(placed)


def read_threads(records: Records, labels: Collection[str] = ()) -> pd.DataFrame:
    """The comments by record number: in time order within each conversation, parents first.

    Beside the user's own `conversation_id`, `id`, `reply_to`, `speaker`, `text` and `labels` is
    `parent`, the parent's record number. A link to a missing comment stays in `reply_to`.
    """
    table = _in_time_order(records, _table(records, labels))
    if "reply_to" not in table:
        table["reply_to"] = table.groupby("conversation_id")["id"].shift(1).fillna("")
    found = _parents(table)
    parents = {own: parent for own, parent in found.items() if own != parent}
    table = table.loc[_parents_first(records, list(table.index), parents)]
    table["parent"] = pd.Series(parents, dtype="Int64")
    blank = table["reply_to"].str.casefold().isin(NO_PARENT)
    named = table["reply_to"].where(~blank & ~table.index.isin(found))
    if named.notna().any():
        log.info(f"Replies to a comment that is not in their conversation: {named.count():,}.")
    if own := len(found) - len(parents):
        log.info(f"Their own parent, and so read as having none: {own:,}.")
    table["reply_to"] = table["parent"].map(table["id"]).fillna(named).astype("str")
    speakers = table["speaker"] if "speaker" in table else pd.Series("", table.index, "str")
    return table.assign(speaker=speakers.where(speakers != ""))
