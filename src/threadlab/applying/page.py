"""One page that shows each thread with its summary, its agreement links and its risk curve."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from threadlab.applying.forecasts import scored
from threadlab.applying.heads import Models
from threadlab.applying.stances import agreement
from threadlab.applying.summaries import summarize

TEMPLATE = Path(__file__).parent / "page.html"
STYLESHEETS = [
    Path(__file__).parents[1] / "reporting/style.css",
    Path(__file__).parent / "page.css",
]
OPEN_THREADS = 20  # With more, the comments of a thread with no alarm start out folded.
DOTS = 150  # A longer curve has dots for its alarms alone.
DEEPEST = 8  # Deeper replies are indented no further.
OPENING = 80  # A conversation is named by as many of its first words as fit this many characters.


def _as_tree(comments: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return `comments` with each one's replies after it, and with its `depth` of indentation.

    An only reply is not indented, so a plain chain stays in one column.
    """
    replies = defaultdict(list)
    for comment in comments:
        replies[comment["answers"] and comment["answers"]["number"]].append(comment)
    ordered, waiting = [], [(root, 0) for root in reversed(replies[None])]
    while waiting:
        comment, depth = waiting.pop()
        ordered.append(comment | {"depth": min(depth, DEEPEST)})
        branches = len(replies[comment["number"]]) > 1 or len(replies[comment["parent"]]) > 1
        waiting += [(reply, depth + branches) for reply in reversed(replies[comment["number"]])]
    return ordered


def _described(name: str, thread: dict[str, Any]) -> dict[str, Any]:
    comments = thread["comments"]
    words = " ".join(next((c["authored"] for c in comments if c["authored"]), "")[:999].split())
    opening, *rest = textwrap.wrap(words, OPENING) or [f"Conversation {name}"]
    return thread | {
        "name": name,
        "opening": f"{opening}…" if rest else opening,
        "peak": max(comments, key=lambda comment: comment["score"]),
        "tree": _as_tree(comments),
    }


def _threads(
    comments: pd.DataFrame, models: Models, false_alarms: float | None
) -> list[dict[str, Any]]:
    """Return what the page shows of each conversation, the riskiest first."""
    risks, stances = scored(comments, models, false_alarms), agreement(comments, models)
    rows = comments.join(risks[["score", "alarm", "threshold"]]).join(stances[["label"]])
    rows = rows.assign(number=rows.index, chance=stances["score"])
    threads: dict[str, dict[str, Any]] = defaultdict(lambda: {"comments": [], "summary": []})
    by_number: dict[int, dict[Any, Any]] = {}
    for row in rows.astype(object).where(rows.notna(), None).to_dict("records"):
        by_number[row["number"]] = row | {"answers": by_number.get(row["parent"])}
        threads[row["conversation_id"]]["comments"].append(by_number[row["number"]])
    for row in summarize(comments, models).reset_index(names="number").to_dict("records"):
        chosen = {"text": row["text"], "comment": by_number[row["number"]]}
        threads[row["conversation_id"]]["summary"].append(chosen)
    described = (_described(name, thread) for name, thread in threads.items())
    return sorted(described, key=lambda thread: -thread["peak"]["score"])


def render(
    name: str,
    comments: pd.DataFrame,
    models: Models,
    false_alarms: float | None = None,
    source: str = "",
) -> Iterator[str]:
    """Return the HTML of the page titled `name`, in pieces. It has no script and loads nothing.

    `source` is the fingerprint of its input.
    """
    for study in ("summarization", "agreement"):
        models.head(study)  # A missing model is reported before any long work.
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    threads = _threads(comments, models, false_alarms)
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).generate(
        name=name,
        source=source,
        style="".join(sheet.read_text(encoding="utf-8") for sheet in STYLESHEETS),
        threads=threads,
        total=len(comments),
        unfolded=len(threads) <= OPEN_THREADS,
        dots=DOTS,
    )
