"""One page that shows each thread with its summary, its agreement links and its risk curve."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from threadlab.applying.forecasts import forecast
from threadlab.applying.heads import Models
from threadlab.applying.stances import agreement
from threadlab.applying.summaries import summarize

TEMPLATE = Path(__file__).parent / "page.html"
STYLESHEETS = [
    Path(__file__).parents[1] / "reporting/style.css",
    Path(__file__).parent / "page.css",
]
OPEN_THREADS = 20  # With more, each thread's comments start out folded.
DOTS = 150  # A longer curve is a line alone.


def _threads(comments: pd.DataFrame, models: Models) -> list[dict[str, Any]]:
    risks, stances = forecast(comments, models), agreement(comments, models)
    rows = comments.join(risks[["score", "alarm"]]).join(stances[["label"]])
    rows = rows.assign(number=rows.index, chance=stances["score"])
    threads: dict[str, dict[str, Any]] = defaultdict(lambda: {"comments": [], "summary": []})
    by_number: dict[int, dict[Any, Any]] = {}
    for row in rows.astype(object).where(rows.notna(), None).to_dict("records"):
        by_number[row["number"]] = row | {"answers": by_number.get(row["parent"])}
        threads[row["conversation_id"]]["comments"].append(by_number[row["number"]])
    for row in summarize(comments, models).reset_index(names="number").to_dict("records"):
        chosen = {"text": row["text"], "comment": by_number[row["number"]]}
        threads[row["conversation_id"]]["summary"].append(chosen)
    return [
        thread | {"name": name, "peak": max(thread["comments"], key=lambda row: row["score"])}
        for name, thread in threads.items()
    ]


def render(name: str, comments: pd.DataFrame, models: Models) -> Iterator[str]:
    """Return the HTML of the page titled `name`, in pieces. It has no script and loads nothing."""
    for study in ("summarization", "agreement"):
        models.head(study)  # A missing model is reported before any long work.
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    threads = _threads(comments, models)
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).generate(
        name=name,
        style="".join(sheet.read_text(encoding="utf-8") for sheet in STYLESHEETS),
        threads=threads,
        total=len(comments),
        threshold=models.head("derailment").threshold,
        unfolded=len(threads) <= OPEN_THREADS,
        dots=DOTS,
    )
