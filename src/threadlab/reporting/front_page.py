"""The front page, which shows which claims hold, as PDF, HTML and Markdown."""

import json
from pathlib import Path

import pandas as pd

from threadlab.evaluation.study import read_table
from threadlab.reporting import wording
from threadlab.reporting.exhibits import Entry, Table, count
from threadlab.reporting.table_files import as_data, as_markdown
from threadlab.reporting.typesetting import typeset

SOURCE = Path(__file__).parent / "papers/index.typ"
TITLES = {
    "summarization": "Summarizing arguments",
    "derailment": "Forecasting derailment",
    "agreement": "Detecting agreement",
}
HEADLINE = "comparison"  # Each paper has a figure of this name.


def overview(claims: pd.DataFrame) -> Table:
    """Tabulate the number of each verdict in each study."""
    rows: list[list[Entry]] = [
        [
            title,
            *(
                count(((claims["study"] == study) & (claims["verdict"] == v)).sum())
                for v in wording.VERDICTS
            ),
        ]
        for study, title in TITLES.items()
    ]
    header = ["Study", *(verdict.capitalize() for verdict in wording.VERDICTS)]
    return Table("overview", "Tests of a claim on a corpus, by verdict.", header, rows)


def _by_claim(claims: pd.DataFrame) -> list[tuple[str, dict[str, list[str]]]]:
    groups = wording.by_claim(claims)
    return [(f"{name}. {rows['claim'].iloc[0]}", wording.by_verdict(rows)) for name, rows in groups]


def _markdown(claims: pd.DataFrame, notice: str | None) -> str:
    parts = [
        "# Which claims hold?",
        *([f"**{notice}**"] if notice else []),
        as_markdown(overview(claims)),
    ]
    parts.append(
        "A verdict on a substitute corpus, label or encoder is a finding about our setting, not "
        "about the study's; [claims.csv](claims.csv) marks those as proxy, and gives the "
        "evidence. [results.csv](results.csv) has the scores."
    )
    for study, title in TITLES.items():
        rows = [
            [
                claim,
                "; ".join(
                    f"{verdict} on {', '.join(corpora)}" for verdict, corpora in verdicts.items()
                ),
            ]
            for claim, verdicts in _by_claim(claims[claims["study"] == study])
        ]
        parts += [
            f"## {title}",
            f"The paper: [PDF]({study}.pdf), [HTML]({study}.html). Its [tables](tables/{study}) "
            f"and [figures](figures/{study}).",
            as_markdown(Table(study, "", ["Claim", "Verdict"], rows)),
            f"![The models' scores, with intervals](figures/{study}/{HEADLINE}.svg)",
        ]
    return "\n\n".join(
        [*parts, "## The workflow", "![The graph of the rules](figures/rules.svg)\n"]
    )


def write(
    claims: Path,
    graph: Path,
    tables: dict[str, Path],
    figures: dict[str, Path],
    side_tables: Path,
    rebuilt: bool,
    pdf: Path,
    html: Path,
    markdown: Path,
) -> None:
    """Job: write the front page to `pdf`, `html` and `markdown`.

    It shows the verdicts in `claims`, each paper's headline `tables` and `figures`, and the `graph`
    of rules. `rebuilt` says that the report comes from stored predictions.
    """
    rows, record = read_table(claims), json.loads((side_tables / "run.json").read_bytes())
    notice = wording.SAMPLE_NOTICE if record["scale"] == "sample" else None
    exhibits = {
        "overview": as_data(overview(rows)),
        "rules": {
            "caption": "The rules of the default run.",
            "svg": graph.read_text(encoding="utf-8"),
        },
    }
    for study in TITLES:
        headline = json.loads((tables[study] / "headline.json").read_bytes())
        exhibits |= {f"{study}-{name}": exhibit for name, exhibit in headline.items()}
        svg = (figures[study] / f"{HEADLINE}.svg").read_text(encoding="utf-8")
        exhibits[f"{study}-figure"]["svg"] = svg
    studies = [
        {
            "name": study,
            "title": title,
            "tally": wording.tally(study_claims),
            "claims": _by_claim(study_claims),
        }
        for study, title in TITLES.items()
        for study_claims in [rows[rows["study"] == study]]
    ]
    command = "./reproduce reports" if rebuilt else record["command"]
    typeset(
        SOURCE,
        {"notice": notice, "command": command, "exhibits": exhibits, "studies": studies},
        pdf,
        html,
    )
    markdown.write_text(_markdown(rows, notice), encoding="utf-8")
