"""Deciding which of a user's columns is which of ours."""

import logging
from itertools import chain

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing.fields import ABSENT, NESTED_IN, NOT_NESTED, Fields, no_column
from threadlab.importing.ids import NO_PARENT, bare
from threadlab.importing.messages import Suggestion, fault, listing
from threadlab.importing.names import (
    COLUMNS,
    IDS_IF_UNIQUE,
    PLACES,
    POST_IDS,
    POST_TEXTS,
    RIVAL_TEXTS,
    Names,
    key,
)
from threadlab.importing.unread import refuse_unread

LINKS_TRIED = 1000

log = logging.getLogger("threadlab")


class _Choice:
    """The choice of columns in one input. A column is known by its key; see `names.key`."""

    def __init__(self, fields: Fields, names: Names) -> None:
        self.fields, self.names = fields, names
        self.paths: dict[str, list[str]] = {}
        for path in fields.table.columns:
            if path not in fields.compound or fields.table[path].notna().any():
                self.paths.setdefault(key(path), []).append(path)
        # Of paths with one key, the one that the user gave comes first, then that nearest the text.
        text = next((self.paths[k][0] for k in names.keys["text"] if k in self.paths), "")
        for paths in self.paths.values():
            paths.sort(
                key=lambda path: (
                    path not in names.given.values(),
                    not text.startswith(path[: path.rfind(".") + 1]),
                    abs(path.count(".") - text.count(".")),
                )
            )
        self.taken: dict[str, list[str]] = {}
        """For each of our columns, the keys that it is made from."""

    def values(self, column: str) -> pd.Series[str]:
        first, *others = (self.fields.table[path] for path in self.paths[column])
        for other in others:
            first = first.fillna(other)
        return first

    def path(self, column: str) -> str:
        return self.paths[column][0]

    def filled(self, column: str) -> int:
        return int((self.values(column).fillna("") != "").sum())

    def candidates(self, name: str) -> list[str]:
        """Return the columns that may be `name`, best first. Empty ones count only if all are."""
        found = [column for column in self.names.keys[name] if column in self.paths]
        samples = self.fields.samples
        used = [c for c in found if any(samples[path].values for path in self.paths[c])]
        return used or found[:1]

    def ambiguous(self, problem: str, *choices: str) -> ThreadlabError:
        first, *others = choices
        said = f"{self.fields.source}: {problem}. Its columns are: {listing(self.fields.samples)}."
        advice = f"Say which, with {{}} or {listing(others)}."
        return Suggestion(said, advice, "columns", first, "Say which, with --columns.")

    def choose_text(self) -> None:
        found = self.candidates("text")
        rivals = [column for column in found if column in RIVAL_TEXTS]
        for other in rivals[1:] if found[:1] == rivals[:1] else []:
            first, second = self.values(rivals[0]).fillna(""), self.values(other).fillna("")
            if ((first != second) & (first != "") & (second != "")).any():
                paths = [self.path(rivals[0]), self.path(other)]
                problem = f"either of {listing(paths)} may be the text"
                raise self.ambiguous(problem, *(f"text={path}" for path in paths))
        # Posts and comments in one file may keep their text under different names.
        self.taken["text"] = rivals if found[:1] == rivals[:1] else found[:1]

    def choose_speaker_and_time(self) -> None:
        speakers = self.candidates("speaker")
        if speakers[:1] != ["speaker"]:  # A display name may be given only for a few.
            most = max(map(self.filled, speakers), default=0)
            speakers = [column for column in speakers if 2 * self.filled(column) >= most]
        self.taken["speaker"] = speakers[:1]
        # `published` may say only whether a comment is.
        times = sorted(self.candidates("timestamp"), key=self._has_digits, reverse=True)
        self.taken["timestamp"] = times[:2] if times[:2] == ["date", "time"] else times[:1]

    def _has_digits(self, column: str) -> bool:
        return any(map(str.isdigit, "".join(self.fields.samples[self.path(column)].values)))

    def choose_ids(self) -> None:
        """Choose the links, then the ids that they name, then the conversations."""
        self.taken["reply_to"] = self.candidates("reply_to")[:1]
        threads, ids = self.candidates("conversation_id"), self.candidates("id")
        in_doubt = ids not in ([], ["id"]) and "id" not in self.names.given
        if in_doubt:
            ids = self._ranked_ids(ids, threads)
        threads = [column for column in threads if column not in ids[:1] or column not in POST_IDS]
        self.taken["conversation_id"], self.taken["id"] = threads[:1], ids[:1]
        if in_doubt and ids[:1] not in ([], ["id"]):
            # An opening post has no `comment_id`, but has an id of another kind.
            self.taken["id"] = list(dict.fromkeys(ids + threads[:1]))

    def _ranked_ids(self, ids: list[str], threads: list[str]) -> list[str]:
        """Return those of `ids` that may name each comment: unique ones first, then linked ones."""
        parents = self.taken["reply_to"]
        links = self.values(parents[0]).dropna() if parents else pd.Series([], dtype="str")
        named = set(map(bare, links[~links.str.casefold().isin(NO_PARENT)].unique()[:LINKS_TRIED]))
        in_threads = any(column not in POST_IDS + PLACES for column in threads)
        ranks: dict[str, tuple[bool, bool, int]] = {}
        for column in ids:
            values = self.values(column)
            within = self.values(threads[0]) if threads and column != threads[0] else None
            pairs = pd.DataFrame({"id": values, "in": within})[values.fillna("") != ""]
            unique = not pairs.duplicated().any()
            linked = len(named.intersection(map(bare, pairs["id"]))) if named else 0
            if column in IDS_IF_UNIQUE and not unique:
                continue
            if column in POST_IDS and not in_threads:
                # Top-level comments link to the post that they are on, and that proves nothing.
                if not unique or (ranks and not (linked and self._links_leave(column, links))):
                    continue
                if not linked and len(values) > 1:
                    self._refuse_comments_on_posts(column)
            # `reply_to_post_number` says which column it refers to.
            referred = column != "id" and any(parent.endswith(column) for parent in parents)
            ranks[column] = unique, referred and linked > 0, linked
        return sorted(ranks, key=lambda column: ranks[column], reverse=True)

    def _links_leave(self, column: str, links: pd.Series[str]) -> bool:
        """Say whether some row links to another row's value of `column`."""
        values = self.values(column).fillna("").map(bare)
        targets = links.map(bare)
        return bool((targets.isin(values[values != ""]) & (targets != values[links.index])).any())

    def _refuse_comments_on_posts(self, post: str) -> None:
        """Stop if the text is called a comment, and so may be on the post and not the post."""
        if any(column.startswith("comment") for column in self.taken["text"]):
            path = self.path(post)
            problem = f"{listing([path])} may name each comment, or the post that it is on"
            raise self.ambiguous(problem, f"conversation_id={path}", f"id={path}")

    def column(self, name: str) -> pd.Series[str]:
        """Return our column `name`. Each further column that it is made from fills its gaps."""
        first, *others = self.taken[name]
        for path in self.paths[first]:
            if path in self.fields.compound:
                source, unit, number = *self.fields[:2], self.fields.compound[path]
                raise fault(source, unit, number, f"{path} must be a string.")
        values, self.taken[name] = self.values(first), [first]
        for other in others:
            gaps, more = values.fillna("") == "", self.values(other).fillna("")
            if name == "timestamp":
                if not more[~more.str.casefold().isin(ABSENT)].str.match(r"\d\d?:\d\d").all():
                    continue
                values = (values.fillna("") + " " + more).str.strip()
            elif (gaps & (more != "")).any():
                values = values.mask(gaps, more)
            else:
                continue
            self.taken[name].append(other)
        return values

    def post_texts(self, texts: pd.Series[str]) -> pd.Series[str]:
        """Return the title and body of each opening post, and an empty string for a comment."""
        posts = pd.Series("", texts.index, dtype="str")
        if self.taken["text"][0] in POST_TEXTS:
            texts = posts
        for column in POST_TEXTS:
            if column in self.paths:
                values = self.values(column).fillna("")
                # A table may repeat the post beside each of its comments.
                values = values.where((texts == "") & ~values.isin(values[texts != ""]), "")
                if (values != "").any():
                    posts = (posts + "\n\n" + values).str.strip()
                    self.taken["text"] = list(dict.fromkeys([*self.taken["text"], column]))
        return posts

    def titles(self, table: pd.DataFrame) -> pd.Series[str]:
        """Return the title of each post that has a text too, and an empty string for any other row.

        A title that stands beside several texts, or beside a reply, names their thread instead.
        """
        otherwise_used = {*chain(*self.taken.values())} - {*self.taken["text"]}
        if "title" not in self.paths or "title" in otherwise_used:
            return pd.Series("", table.index, dtype="str")
        titles = self.values("title").fillna("").where(table["text"] != "", "")
        if titles[titles != ""].duplicated().any() or self.taken["text"][0].startswith("comment"):
            return pd.Series("", table.index, dtype="str")
        is_reply = "reply_to" in table and ~table["reply_to"].str.casefold().isin(NO_PARENT)
        titles = titles.mask(is_reply | (titles == table["text"]), "")
        if (titles != "").any():
            self.taken["text"] = list(dict.fromkeys([*self.taken["text"], "title"]))
        return titles


def choose_columns(fields: Fields, names: Names) -> pd.DataFrame:
    """Return the input's columns under our names, and log which were taken for what.

    A column that the input lacks is left out. Two more may be added: `nested_in`, the number of
    the row that a reply was nested in, and `opens`, which is true for a row that may be a
    conversation of its own although it names none.
    """
    choice = _Choice(fields, names)
    for name in ["text", *(name for name, path in names.given.items() if path)]:
        if not choice.candidates(name):
            raise no_column(fields.source, name, names, fields.samples)
    choice.choose_text()
    choice.choose_speaker_and_time()
    choice.choose_ids()
    choice.taken |= {name: choice.candidates(name)[:1] for name in names.keys.keys() - COLUMNS}
    found = {name: choice.column(name) for name in names.keys if choice.taken[name]}
    table = pd.DataFrame(found).fillna("")
    posts = choice.post_texts(table["text"])
    if (titled := (titles := choice.titles(table)) != "").any():
        table.loc[titled, "text"] = titles[titled] + "\n\n" + table["text"][titled]
    table["text"] = table["text"].mask(posts != "", posts)
    if "conversation_id" in found:
        # An empty cell may be a merged one, but an object that lacks the field has no conversation.
        table["opens"] = found["conversation_id"].isna() | (posts != "")
    if (nested := fields.table[NESTED_IN].dropna().astype(int)).size:
        holders = pd.Series(table.index[nested.to_numpy()], nested.index, "Int64")
        table["nested_in"] = holders[nested != NOT_NESTED]
    elif choice.taken["text"][0] in POST_TEXTS and "reply_to" not in table:
        table["nested_in"] = pd.Series(dtype="Int64")  # All are opening posts, and none a reply.
    paths = {name: [*map(choice.path, choice.taken[name])] for name in found}
    read = {path for name in found for c in choice.taken[name] for path in choice.paths[c]}
    refuse_unread(fields, names, table, paths, read)
    _remark(fields, paths, read, nested=bool(nested.size))
    return table


def _remark(fields: Fields, paths: dict[str, list[str]], read: set[str], *, nested: bool) -> None:
    renamed = [
        f"{' and '.join(taken)} as {name}"
        for name, taken in paths.items()
        if [*map(key, taken)] != [key(name)] or "." in taken[0]
    ]
    if renamed:
        log.info(f"Columns: {listing(renamed)}.")
    absent = [name for name in COLUMNS if name not in paths and not (nested and name == "reply_to")]
    unread = [path for path, sample in fields.samples.items() if sample.values and path not in read]
    if absent and unread:
        log.info(f"No column {', '.join(absent)}. Not read: {listing(unread, most=12)}.")
