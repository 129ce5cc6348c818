"""The sample in the layouts of the agreement corpora."""

import gzip
import json
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from threadlab.corpora.sample.writer import Writer, write_table, write_text

RATINGS = {"agree": 3.0, "disagree": -3.0, "none": 0.5}
INTENTS = {"agree": "supported", "disagree": "disputed", "none": "clarified"}


class Post(NamedTuple):
    """A post of a made-up debate."""

    number: int
    parent: int
    """The number of the post that it answers. Zero is the debate's prompt."""
    author: int
    side: int
    tone: str
    text: str


def _debate(writer: Writer) -> Iterator[Post]:
    sides = {0: 0}
    for number in range(1, 17):
        parent, author = writer.randrange(number), writer.randrange(8)
        sides[number] = author % 2
        tone = "none" if not parent else "agree" if sides[parent] == author % 2 else "disagree"
        yield Post(number, parent, author, author % 2, tone, writer.reply(tone))


def iac(folder: Path, writer: Writer) -> None:
    """Write discussions, quotations and ratings to `folder`, in the layout of the IAC."""
    links, ratings = [], []
    for discussion in range(24):
        opening = writer.comment("civil")
        posts: list[list[Any]] = [[0, None, writer.speaker(), opening, {}, None]]
        said, quotes = [opening], []
        for number in range(1, 10):
            parent, label = writer.randrange(number), writer.choice(list(RATINGS))
            quote, response = said[parent], writer.reply(label)
            said.append(response)
            posts.append([number, None, writer.speaker(), f"{quote}\n{response}", {}, parent])
            quotes.append([number, [0, len(quote), {}]])
            if number % 3:
                key, end = f"({discussion}, {number})", len(quote) + 1 + len(response)
                links.append((key, discussion, parent, number, 0, len(quote), len(quote), end))
                ratings.append((key, discussion, *[RATINGS[label]] * 3))
        write_text(folder / f"discussions/{discussion}.json", json.dumps([posts, {}, {}]))
        write_text(folder / f"quotes/{discussion}.json", json.dumps(quotes))
    header = "key discussion_id quote_post_id response_post_id "
    header += "quote_start quote_end response_start response_end"
    write_table(folder / "iac_pair_links.csv", header, links)
    write_table(folder / "qr_averages.csv", "key discussion_id agreement attack nicenasty", ratings)


def _sql(table: str, columns: str, rows: list[tuple[Any, ...]]) -> str:
    def value(cell: Any) -> str:
        return "NULL" if cell is None else "'" + str(cell).replace("'", "\\'") + "'"

    fields = "".join(f"  `{column}` text,\n" for column in columns.split())
    tuples = [f"({','.join(map(value, row))})" for row in rows]
    inserts = (f"INSERT INTO `{table}` VALUES {','.join(tuples[n::2])};\n" for n in (0, 1))
    return f"CREATE TABLE `{table}` (\n{fields}) ENGINE=InnoDB;\n{''.join(inserts)}"


def createdebate(folder: Path, writer: Writer) -> None:
    """Write debates to `folder` as a MySQL dump, in the layout of IAC v2."""
    debates: list[tuple[Any, ...]] = []
    posts: list[tuple[Any, ...]] = []
    texts: list[tuple[Any, ...]] = []
    for debate in range(15):
        debates.append((debate, writer.sentence("none"), 99, None))
        for post in _debate(writer):
            intent = (
                INTENTS[writer.choice([post.tone, post.tone, *INTENTS])] if post.parent else None
            )
            posts.append(
                (
                    debate,
                    post.number,
                    post.author,
                    post.parent or None,
                    len(texts),
                    post.side,
                    intent,
                )
            )
            texts.append((len(texts), post.text))
    post_columns = (
        "discussion_id post_id author_id parent_post_id text_id discussion_stance_id response_type"
    )
    dump = (
        _sql("discussion", "discussion_id title initiating_author_id description_text_id", debates)
        + _sql("post", post_columns, posts)
        + _sql("text", "text_id text", texts)
    )
    (folder / "createdebate.sql.gz").write_bytes(gzip.compress(dump.encode(), mtime=0))


def abcd(folder: Path, writer: Writer) -> None:
    for debate in range(12):
        title = f"<title>{escape(writer.sentence('none'))}</title>"
        comments = "".join(
            f'<comment url="{post.number}" parent-url="{post.parent or -1}" side="{post.side}">'
            f"<user>user-{post.author}</user><text>{escape(post.text)}</text></comment>"
            for post in _debate(writer)
        )
        part = ["training", "development", "testing"][debate % 3]
        file = folder / f"create_debate/{part}/{debate}.xml"
        write_text(file, f"<debate>{title}{comments}</debate>")


def _pairs(path: Path, writer: Writer, label: str, relation: int, separator: str) -> None:
    rows = [(writer.comment("civil"), writer.reply(label), relation) for _ in range(30)]
    write_table(path, "quote_text response_text relation", rows, separator)


def abcd_pairs(folder: Path, writer: Writer) -> None:
    """Write agreeing and disagreeing pairs to `folder`, as tab-separated files."""
    _pairs(folder / "agree_dev.csv", writer, "agree", 1, "\t")
    _pairs(folder / "disagree_dev.csv", writer, "disagree", 0, "\t")


def awtp_pairs(folder: Path, writer: Writer) -> None:
    """Write pairs of all three labels to `folder`, as CSV files."""
    for relation, label in enumerate(["disagree", "none", "agree"]):
        _pairs(folder / f"{label}_test.csv", writer, label, relation, ",")


def debagreement(folder: Path, writer: Writer) -> None:
    """Write pairs of all three labels to `folder`, two for each submission."""
    for part in ("dev", "test"):
        rows = [
            (label, f"{part}{number // 2}", writer.comment("civil"), writer.reply(tone))
            for number in range(45)
            for label, tone in [writer.choice(list(enumerate(["disagree", "none", "agree"])))]
        ]
        write_table(folder / f"{part}.csv", "label submission_id body_parent body_child", rows)
