"""The names that exports give to a comment's fields, and those that a user gives."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from threadlab.errors import ThreadlabError
from threadlab.importing.messages import listing

COLUMNS = ["conversation_id", "id", "reply_to", "speaker", "text", "timestamp"]
ENCLOSING = "../"  # Starts the path of a field of the object that holds the list of comments.
# Objects in which APIs wrap a comment. They do not change what a field means.
WRAPPERS = {"data", "snippet", "toplevelcomment", "node", "attributes", "fields", "_source"}


def steps(path: str) -> tuple[str, ...]:
    """Return the steps of a dotted path, without case, spaces, hyphens or inner underscores."""
    return tuple(re.sub(r"(?<=.)_|[\s$-]", "", step) for step in path.casefold().split("."))


@lru_cache(maxsize=4096)
def key(path: str) -> str:
    """Return the form in which names are compared: `Parent ID` and `data.parentId` are alike."""
    *outer, last = steps(path)
    return "".join(step for step in outer if step not in WRAPPERS) + last


def _keys(names: str) -> list[str]:
    return [key(name) for name in names.split()]


def _each(stems: str, endings: str) -> list[str]:
    """Return each stem with each ending, where the ending `-` stands for the stem alone."""
    return [stem + ending for stem in _keys(stems) for ending in _keys(endings)]


# In each list, an earlier name is preferred to a later one.
RIVAL_TEXTS = _keys("body comment content contents message utterance")  # None outranks another.
POST_TEXTS = _keys("title selftext story_text")  # Where an opening post keeps its words.
TEXTS = [
    "text",
    *_each("comment message", "text body content"),
    *_keys("text_original full_text"),
    *RIVAL_TEXTS,
    *_keys("raw body_markdown body_text cooked text_display body_html content.rendered"),
    *_keys("post_text post_content post_body tweet"),
]
POST_IDS = _keys("post_id")  # Either a comment, or the post that it is on.
IDS_IF_UNIQUE = _keys(
    "reply_id answer_id status_id cid objectID id_str post_number ts _id _id.$oid"
)
IDS = [
    "id",
    *_each("comment utterance message msg tweet", "id"),
    *IDS_IF_UNIQUE,
]
THREADS = [
    *_each("conversation", "id -"),
    *_each("thread", "id -"),
    *_each("link submission conv convo discussion topic story video issue question", "id"),
    *_each("article dialogue dialog root", "id"),
    *_keys("root submission discussion issue_url pull_request_url issue_number"),
]
PLACES = _keys("channel_id chat_id room_id")  # Conversations, where nothing finer is given.
PLACES += [
    key(ENCLOSING + name) for name in (*THREADS, *POST_IDS, "id", *PLACES, "url", "number", "title")
]
PARENTS = [
    *_each("reply_to parent in_reply_to replies_to", "- id"),
    *_each("reply_to parent in_reply_to", "comment_id message_id post_id status_id post_number"),
    *_keys("comment_parent_id comment_parent message_reference.message_id reference.message_id"),
    *_keys("thread_ts"),
]
SPEAKERS = [
    *_each(
        "speaker comment_author author user owner account commenter sender poster creator from by",
        "- login username acct name screen_name display_name id user_id",
    ),
    *_keys("screen_name display_name nickname name"),
]
TIMES = [
    "timestamp",
    *_each("created comment_created published posted sent submitted", "utc at time date on -"),
    *_keys("creation_date create_time comment_create_timestamp time_parsed datetime ts"),
    *_each("comment post", "timestamp date time"),
    *_keys("timestamp_ms date_created date time"),
]
# A list that a comment holds under one of these names is a list of its replies.
REPLIES = set(
    _each(
        "replies children comments answers responses posts kids",
        "- children comments data nodes edges items",
    )
)
USUAL = {
    "conversation_id": THREADS + POST_IDS + PLACES,
    "id": IDS + POST_IDS,
    "reply_to": PARENTS,
    "speaker": SPEAKERS,
    "text": TEXTS + POST_TEXTS[1:],
    "timestamp": TIMES,
}


class Names:
    """The names under which each of our columns may stand in one input.

    `columns` maps our name to the user's dotted path, or to an empty string where the input has no
    such column. `labels` are further columns, which ConvoKit keeps under `meta`.
    """

    def __init__(
        self, columns: Mapping[str, str] | None = None, labels: Collection[str] = ()
    ) -> None:
        self.labels = labels
        usual = USUAL | {label: [key(label), key(f"meta.{label}")] for label in labels}
        if not isinstance(columns or {}, Mapping):
            raise ThreadlabError('columns must map our names to yours, as in {"text": "body"}.')
        self.given = {
            next((name for name in usual if key(name) == key(str(ours))), str(ours)): (
                "" if path is None else str(path)
            )
            for ours, path in (columns or {}).items()
        }
        if unknown := [name for name in self.given if name not in usual]:
            raise ThreadlabError(
                f"{listing(unknown[:1])} is not a column that can be named. Put one of "
                f"{', '.join(usual)} first and the file's column second, as in text=body."
            )
        if self.given.get("text") == "":
            raise ThreadlabError("The column text is needed: name it, as in text=body.")
        # A column has one meaning, but a time may be an id, and a thread's id a link.
        taken = {key(path) for path in self.given.values()} | set(map(key, labels))
        self.keys = {
            name: keys
            if name in (*labels, "timestamp", "reply_to")
            else [candidate for candidate in keys if candidate not in taken]
            for name, keys in usual.items()
        } | {name: [key(path)] if path else [] for name, path in self.given.items()}
        self._sets = {name: set(keys) for name, keys in self.keys.items()}
        self._known = set(POST_TEXTS).union(*self._sets.values())

    def knows(self, path: str) -> bool:
        """Say whether the field at `path` may be one of our columns."""
        return key(path) in self._known

    def has(self, name: str, paths: Iterable[str]) -> bool:
        """Say whether any of `paths` may be our column `name`."""
        return not self._sets[name].isdisjoint(map(key, paths))
