"""Following the links between comments: their parents, their order and their trees."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from threadlab.importing.ids import COMMENT_PREFIX, NO_PARENT, POST_PREFIX, bare
from threadlab.importing.messages import option
from threadlab.importing.records import Records


def find_parents(table: pd.DataFrame) -> dict[int, int]:
    """Return the parent's number for each record whose parent is in its conversation.

    An id that is written exactly as the link is preferred to one that differs by a prefix or by
    decimals. A reply with no such link answers the comment that it was nested in.
    """
    numbers, ids, links = table.index.tolist(), table["id"].tolist(), table["reply_to"].tolist()
    conversations = pd.factorize(table["conversation_id"])[0].tolist()
    by_id: dict[int, dict[str, int]] = defaultdict(dict)
    for number, conversation, name in zip(numbers, conversations, ids, strict=True):
        by_id[conversation].setdefault(bare(name), number)
        by_id[conversation][name] = number
    parents = {}
    for number, conversation, link in zip(numbers, conversations, links, strict=True):
        known = by_id[conversation]
        if link and (parent := known.get(link, known.get(bare(link)))) is not None:
            parents[number] = parent
    if "nested_in" in table:
        holders = table["nested_in"].dropna()
        beside = holders.map(table["conversation_id"]) == table["conversation_id"][holders.index]
        return dict(zip(holders.index[beside], holders[beside].tolist(), strict=True)) | parents
    return parents


def parents_first(records: Records, order: Iterable[int], parents: dict[int, int]) -> list[int]:
    """Return `order`, except that a reply which comes too soon waits for its parent."""
    placed: dict[int, None] = {}
    waiting = defaultdict(list)
    for number in order:
        if (parent := parents.get(number, number)) != number and parent not in placed:
            waiting[parent].append(number)
            continue
        ready = [number]
        while ready:
            placed[comment := ready.pop()] = None
            ready += reversed(waiting.pop(comment, []))
    if waiting:
        seen, number = set(), next(iter(waiting))
        while number not in seen:
            seen.add(number)
            number = parents[number]
        raise records.fault(number, "reply_to makes a cycle: this comment is its own ancestor.")
    return list(placed)


def has_link(table: pd.DataFrame) -> pd.Series[bool]:
    """Say for each record whether its `reply_to` names anything."""
    return ~table["reply_to"].str.casefold().isin(NO_PARENT)


def names_opening_post(table: pd.DataFrame) -> pd.Series[bool]:
    """Say for each record whether its link, if no record matches it, is to the opening post.

    It is if it has Reddit's prefix for a post, or is the conversation's id. In an input with no
    conversation ids in which every comment has a link, the opening posts were left out.
    """
    links, conversations = table["reply_to"], table["conversation_id"]
    if (conversations == "").all() and (has_link(table) & (links != table["id"])).all():
        return ~links.str.startswith(COMMENT_PREFIX)
    return links.str.startswith(POST_PREFIX) | (links.map(bare) == conversations.map(bare))


def conversations_from_trees(records: Records, table: pd.DataFrame) -> pd.Series[str]:
    """Return `conversation_id` with its gaps filled from the tree of replies that each is in.

    A tree takes the id that one of its comments has. If none has one, it is named after its root,
    or after the absent comment that its root answers.
    """
    given = table["conversation_id"]
    links = table["reply_to"].where(has_link(table) & (given == ""), "")
    if "nested_in" in table:
        links = links.where(table["nested_in"].isna(), "")
    records.refuse(
        links.map(bare).isin(table["id"][table["id"].duplicated()].map(bare)),
        "reply_to names an id that occurs twice, and no conversation_id says which is meant. If "
        f"a column does, name it, as in {option('columns', 'conversation_id=COLUMN')}.",
    )
    shared = table["reply_to"].isin(table["id"][table["id"].duplicated()])
    parents = find_parents(
        table.assign(conversation_id="", reply_to=table["reply_to"].mask(shared, ""))
    )
    root_of: dict[int, int] = {}
    for number in parents_first(records, table.index.tolist(), parents):
        root_of[number] = root_of.get(parents.get(number, number), number)
    roots = pd.Series(root_of)[table.index]
    names = roots.map(table["reply_to"].where(has_link(table), table["id"]))
    named = given.where(given != "").groupby(roots).transform("first")
    # Where other roots name their conversation, an empty cell is a fault, such as a merged cell.
    if "opens" in table and ((given != "") & ~has_link(table)).any():
        joins = named.notna() | names.map(bare).isin(given.map(bare))
        records.refuse(~joins & ~roots.map(table["opens"]), "conversation_id is empty.")
    return given.where(given != "", named.fillna(names)).astype("str")
