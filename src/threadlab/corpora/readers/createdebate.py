"""The CreateDebate part of IAC v2. Each debate's prompt is its root; speakers are author ids."""

import gzip
from collections import defaultdict
from pathlib import Path

from threadlab.corpora.mysql_dump import rows
from threadlab.corpora.posts import SIDES, side_table
from threadlab.corpora.schemas import Tables, Utterance, utterance_table
from threadlab.text.quotations import authored_text

SCHEMAS = {"sides": SIDES}


def read(folder: Path) -> Tables:
    dump = gzip.decompress((folder / "createdebate.sql.gz").read_bytes()).decode("utf-8")
    texts = {
        row["text_id"]: authored_text(row["text"] or "", "forum") for row in rows(dump, "text")
    }
    posts = defaultdict(list)
    for post in rows(dump, "post"):
        posts[post["discussion_id"]].append(post)
    utterances: list[Utterance] = []
    sides: list[tuple[str, str | None, str | None]] = []
    for debate in rows(dump, "discussion"):
        name = str(debate["discussion_id"])
        prompt = f"{debate['title']}\n{texts.get(debate['description_text_id'], '')}".strip()
        utterances.append((name, f"{name}:prompt", None, debate["initiating_author_id"], prompt))
        for post in sorted(posts[name], key=lambda post: int(str(post["post_id"]))):
            post_id, parent = (
                f"{name}:{post['post_id']}",
                f"{name}:{post['parent_post_id'] or 'prompt'}",
            )
            utterances.append((name, post_id, parent, post["author_id"], texts[post["text_id"]]))
            sides.append((post_id, post["discussion_stance_id"], post["response_type"]))
    return {"utterances": utterance_table(utterances), "sides": side_table(sides)}
