"""Refusing to merge threads or to make up links while an unread column may hold the real ones."""

import re

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing.fields import Fields, Sample
from threadlab.importing.ids import NO_PARENT, bare
from threadlab.importing.messages import Suggestion, listing, option
from threadlab.importing.names import Names, key

# These are searched for in a column's key.
LINK_WORD = re.compile(r"parent|repl(y|ies|ied|ying)(ing)?(to|of|id)|respon|answer|refer|target")
THREAD_WORD = re.compile(r"thread|conv(?!ert)|discussion|dialog|debate")
PLACE_WORD = re.compile(
    r"(topic|post|article|video|issue|story|question|submission|channel|chat|room|session|ticket"
    r"|page|case|doc|document)(key|ref|no|number|name|title|slug|url|link)?$|id$|^(title|subject|url)$"
)
TIME_WORD = re.compile(r"time|date|creat|publish|sent|posted|when")
SORTABLE_TIME = re.compile(r"\d{10}(\d{3})*(\.\d+)?|\d{4}-\d\d-\d\d.*")
NAME_ENDING = re.compile(r"(id|key|ref|no|number|name|title|slug|url|uri|link)$")
# Such a column describes a comment's author, or counts something.
OTHER_WORD = re.compile(
    r"user|author|account|owner|speaker|sender|member|actor|bot|app|team|guild|type|categor|lang"
    r"|count|total|^num|^is[^s]|^has|score|likes|votes|depth|level|size|length|flair|review"
    r"|(val|pa)id$"
)


def _holds_links(name: str, sample: Sample, positions: dict[str, int]) -> bool:
    """Say whether a column's values are the ids of other rows. `positions` has each id's row."""
    values = {bare(v): row for v, row in sample.values.items() if v.casefold() not in NO_PARENT}
    links = {value: row for value, row in values.items() if positions.get(value, row) != row}
    small = 10_000 + 100 * len(positions)  # A column of counts may meet such an id by chance.
    if any(not value.isdecimal() or int(value) > small for value in links):
        return bool(LINK_WORD.search(name)) or 2 * len(links) >= len(values)
    if not links or OTHER_WORD.search(name):
        return False
    # Small numbers are links if the name says so, or if all point back from an empty first row.
    backward = all(positions.get(value, row) < row for value, row in values.items())
    return bool(LINK_WORD.search(name)) or (backward and 0 not in sample.values.values())


def _holds_threads(name: str, sample: Sample, *, linked: bool) -> bool:
    """Say whether a column may divide the rows into conversations."""
    if OTHER_WORD.search(name) or {v.casefold() for v in sample.values} <= {"true", "false"}:
        return False
    if linked:  # Trees are never merged, but several may belong to one thread.
        return sample.repeats and bool(THREAD_WORD.search(name) and NAME_ENDING.search(name))
    if len(sample.values) < 2:
        return False
    if THREAD_WORD.search(name):
        return sample.repeats or bool(NAME_ENDING.search(name))
    return sample.repeats and bool(PLACE_WORD.search(name))


def _holds_times_backwards(name: str, sample: Sample) -> bool:
    """Say whether a column has dates or epoch times that fall from each row to the next."""
    values = list(sample.values)
    named = TIME_WORD.search(name) and not OTHER_WORD.search(name)
    are_times = len(values) > 2 and all(map(SORTABLE_TIME.fullmatch, values))
    return bool(named and are_times and values == sorted(values, reverse=True))


def refuse_unread(
    fields: Fields, names: Names, table: pd.DataFrame, paths: dict[str, list[str]], read: set[str]
) -> None:
    """Stop if a column that is not `read` seems to hold the links, the ids, the conversations or
    an order that is not that of the rows.

    `table` has our columns, which were taken from `paths`. What the user has named, or has said
    to be absent, is not questioned.
    """

    def refusal(name: str, path: str, holds: str) -> ThreadlabError:
        return Suggestion(
            f"{fields.source}: the column {listing([path])} seems to hold {holds}.",
            f"If it does, give {{}}; if not, give {name}= with nothing after.",
            "columns",
            f"{name}={path}",
            "Reading it so fails too, so name another column, or none, in --columns.",
        )

    unread = {p: sample for p, sample in fields.samples.items() if sample.values and p not in read}
    linked = "reply_to" in table or "nested_in" in table
    ids = table["id"] if "id" in table else map(str, range(1, len(table) + 1))
    if unread and not linked and "reply_to" not in names.given:
        positions: dict[str, int] = {}
        for position, value in enumerate(ids):
            positions.setdefault(bare(value), position)
        for path, sample in unread.items():
            named = LINK_WORD.search(key(path)) and not OTHER_WORD.search(key(path))
            unmatched = "id" not in table and named and NAME_ENDING.search(key(path))
            if unmatched or _holds_links(key(path), sample, positions):
                raise refusal("reply_to", path, "the id of the comment that each answers")
    elif "reply_to" in table and "id" not in names.given:
        sample = fields.samples[paths["reply_to"][0]]
        links = {bare(value) for value in sample.values if value.casefold() not in NO_PARENT}
        if links and (links.isdisjoint(map(bare, ids)) or "id" not in table):
            # A column called `name` is taken for the speaker, but Reddit keeps an id there.
            speakers = [] if "id" in table else paths.get("speaker", [])
            for path, other in (unread | {path: fields.samples[path] for path in speakers}).items():
                met = links.intersection(map(bare, other.values))
                unique = not other.repeats and not OTHER_WORD.search(key(path))
                counts_rows = all(value == str(row + 1) for value, row in other.values.items())
                if 2 * len(met) >= len(links) and unique and not counts_rows:
                    raise refusal("id", path, "the ids that the replies name")
            if "speaker" in table and "id" in table and links <= set(table["speaker"]):
                raise ThreadlabError(
                    f"{fields.source}: the column {listing(paths['reply_to'])} names speakers, not "
                    f"comments. Name another, or none, as in {option('columns', 'reply_to=')}."
                )
    if "timestamp" not in table and "timestamp" not in names.given:
        for path, sample in unread.items():
            if _holds_times_backwards(key(path), sample):
                raise refusal("timestamp", path, "times, with the newest first")
    if "conversation_id" not in table and "conversation_id" not in names.given:
        suspects = [p for p, s in unread.items() if _holds_threads(key(p), s, linked=linked)]
        if suspects:
            path = max(suspects, key=lambda path: bool(THREAD_WORD.search(key(path))))
            raise refusal("conversation_id", path, "each comment's conversation")
