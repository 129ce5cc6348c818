"""The front page, which shows which claims hold, as PDF, HTML and Markdown."""

import importlib
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd

from threadlab.evaluation.study import read_table
from threadlab.reporting import verdict_exhibits, wording
from threadlab.reporting.charts import as_svg
from threadlab.reporting.exhibits import Table
from threadlab.reporting.table_files import as_data, as_markdown
from threadlab.reporting.typesetting import typeset

SOURCE = Path(__file__).parent / "index.typ"
HEADLINE = "comparison"  # Each paper has a figure of this name.


def _markdown(titles: dict[str, str], verdicts: pd.DataFrame, notice: str | None) -> str:
    parts = [
        "# Which claims hold?",
        *([f"**{notice}**"] if notice else []),
        f"Each claim has one pooled test. Here, {wording.tally(verdicts)}. "
        + wording.fidelity(verdicts),
        "![Every claim's effect, with its interval](figures/effects.svg)",
        "\n".join(f"- **{verdict}.** {meaning}" for verdict, meaning in wording.MEANINGS.items()),
        f"{verdict_exhibits.EFFECT} [verdicts.csv](verdicts.csv) has these tables, "
        "[claims.csv](claims.csv) each test corpus by corpus, and [results.csv](results.csv) the "
        "scores.",
    ]
    for study, title in titles.items():
        parts += [
            f"## {title}",
            f"The paper: [PDF]({study}.pdf), [HTML]({study}.html). Its [tables](tables/{study}) "
            f"and [figures](figures/{study}).",
            as_markdown(overview(study, verdicts)),
            f"![The models' scores, with intervals](figures/{study}/{HEADLINE}.svg)",
        ]
    return "\n\n".join(parts) + "\n"


def overview(study: str, verdicts: pd.DataFrame) -> Table:
    """Tabulate those of the `verdicts` that are of one study."""
    return verdict_exhibits.overview(study, verdicts[verdicts["study"] == study], f"{study}.html")


def write(
    verdicts: list[Path],
    tables: dict[str, Path],
    figures: dict[str, Path],
    side_tables: Path,
    package: str,
    pdf: Path,
    html: Path,
    markdown: Path,
    effects: Path,
) -> None:
    """Job: write the front page to `pdf`, `html` and `markdown`, and its figure to `effects`.

    It shows each study's `verdicts` and each paper's headline `tables` and `figures`.
    `package` is the address of the source code, from the folder of the report.
    """
    titles = {study: importlib.import_module(f"threadlab.{study}.paper").TITLE for study in tables}
    rows = pd.concat(map(read_table, verdicts))
    record = json.loads((side_tables / "run.json").read_bytes())
    notice = wording.SAMPLE_NOTICE if record["scale"] == "sample" else None
    chart = verdict_exhibits.effects(rows)
    effects.write_text(drawn := as_svg(chart.figure), encoding="utf-8")
    exhibits: dict[str, Any] = {
        "effects": {
            "caption": chart.caption,
            "svg": drawn,
            "files": [("CSV", "verdicts.csv"), ("SVG", "figures/effects.svg")],
            "sources": {
                "data": [
                    (f"{study} predictions", f"predictions/{study}.parquet") for study in titles
                ],
                "code": [("this exhibit", quote(f"{package}/reporting/verdict_exhibits.py"))],
                "command": f"{record['command']} -- -F",
            },
        },
    }
    states: dict[str, list[str]] = {}
    for study, title in titles.items():
        summary = json.loads((tables[study] / "headline.json").read_bytes())
        headline = summary["exhibits"]
        states |= summary["states"]
        headline["figure"]["caption"] = f"{title}. {headline['figure']['caption']}"
        exhibits |= {f"{study}-{name}": exhibit for name, exhibit in headline.items()}
        svg = (figures[study] / f"{HEADLINE}.svg").read_text(encoding="utf-8")
        exhibits[f"{study}-figure"]["svg"] = svg
        exhibits[f"{study}-verdicts"] |= as_data(overview(study, rows))
    data = {
        "notice": notice,
        "exhibits": exhibits,
        "states": states,
        "studies": [{"name": study, "title": title} for study, title in titles.items()],
        "tally": wording.tally(rows),
        "fidelity": wording.fidelity(rows),
        "meanings": list(wording.MEANINGS.items()),
    }
    typeset(SOURCE, data, pdf, html)
    markdown.write_text(_markdown(titles, rows, notice), encoding="utf-8")
