"""Writing one study's tables, figures and paper, from the study's folder `paper/`.

That folder has the Typst template `paper.typ` and two modules. `exhibits.py` has `EXHIBITS`, a
function for each table and figure, and `TITLES` and `ORIGINS` for the few models and experiments
that have no entry. Its `SIDE_TABLES` says what makes each side table. `facts.py`
has `facts`, the values that the prose quotes, and `states`, on which its passages may rest.
"""

import importlib
import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from threadlab.evaluation.settings import EvaluationSettings
from threadlab.evaluation.study import read_table, with_recorded_roles
from threadlab.evaluation.verdicts import SMALLEST_GAIN
from threadlab.learning.entries import Origin
from threadlab.reporting import beyond, comparisons, standard_tables, verdict_exhibits, wording
from threadlab.reporting.exhibit_files import scores_read, write_exhibit
from threadlab.reporting.exhibits import Chart, Exhibit
from threadlab.reporting.results import Reading, Results
from threadlab.reporting.sources import Sources
from threadlab.reporting.typesetting import typeset


def _write_exhibits(
    functions: Iterable[Callable[[Results], Exhibit]],
    results: Results,
    sources: Sources,
    tables: Path,
    figures: Path,
) -> dict[str, dict[str, Any]]:
    """Make and write each exhibit, and return what Typst needs of each, by its name."""
    written, study = {}, results.study
    tables.mkdir()
    figures.mkdir()
    for make in functions:
        results.reading = Reading()
        exhibit, folder, kind = make(results), tables, "tables"
        if isinstance(exhibit, Chart):
            folder, kind = figures, "figures"
            if exhibit.data is None:
                exhibit = replace(exhibit, data=scores_read(results))
        data = write_exhibit(exhibit, folder, study, f"{kind}/{study}/")
        written[exhibit.name] = data | {"sources": sources.of(make, results.reading)}
    return written


def _write_summaries(
    written: dict[str, dict[str, Any]], states: dict[str, list[str]], tables: Path
) -> None:
    """Write the captions, for Snakemake's report, and what the front page repeats of the paper."""
    captions = {name: data["caption"] for name, data in written.items()}
    repeated = {
        "figure": {key: value for key, value in written["comparison"].items() if key != "svg"},
        "verdicts": {key: written["verdicts"][key] for key in ("files", "sources")},
    }
    headline = {"exhibits": repeated, "states": states}
    for name, content in (("captions", captions), ("headline", headline)):
        (tables / f"{name}.json").write_text(json.dumps(content) + "\n", encoding="utf-8")


def _facts(results: Results, evaluation: EvaluationSettings) -> dict[str, Any]:
    record = results.record
    return {
        "study": results.study,
        "tally": wording.tally(results.verdicts),
        "fidelity": wording.fidelity(results.verdicts),
        "level": f"{evaluation.level:.0%}",
        "draws": f"{evaluation.draws:,}",
        "folds": str(record["parameters"]["splits"]["folds"]),
        "scale": record["scale"],
        "variation": "--name" in record["command"],
        "hardware": standard_tables.hardware(record),
        "minutes": f"{sum(rule['seconds'] for rule in record['compute']) / 60:.0f}",
        "smallest_gain": f"{SMALLEST_GAIN:g}",
    }


def write(
    study: str,
    roles: dict[str, str],
    titles: dict[str, str],
    origins: dict[str, list[Origin]],
    package: str,
    scores: Path,
    verdicts: Path,
    claims: Path,
    evidence: Path,
    predictions: Path,
    side_tables: Path,
    evaluation: EvaluationSettings,
    pdf: Path,
    html: Path,
    tables: Path,
    figures: Path,
    texts: Path | None = None,
) -> None:
    """Job: write a study's paper to `pdf` and `html`, and its `tables` and `figures`.

    It reads the study's scored tables, its `predictions` and its `side_tables`. The origins and
    `package` are as in `Sources`. `texts` is corpus text for a paper that is not published.
    """
    paper, exhibits, prose = (
        importlib.import_module(f"threadlab.{study}.paper{part}")
        for part in ("", ".exhibits", ".facts")
    )
    frames = read_table(scores), read_table(evidence)
    judged = read_table(verdicts), read_table(claims)
    stored = predictions, side_tables
    titles = exhibits.TITLES | titles
    results = Results(study, roles, titles, *frames, *stored, evaluation.level, texts, *judged)
    record = results.record
    results.roles = with_recorded_roles(roles, record)
    functions = [
        *exhibits.EXHIBITS,
        verdict_exhibits.verdicts,
        verdict_exhibits.tests,
        verdict_exhibits.by_corpus,
        standard_tables.identifiers,
        standard_tables.compute,
        standard_tables.provenance,
        partial(standard_tables.parameters, evaluation=evaluation.model_dump()),
        beyond.parameters,
    ]
    if own_models := list(record["parameters"].get("own_models", [])):
        functions.append(partial(comparisons.challengers, models=own_models))
    sources = Sources(
        study, record["command"], package, exhibits.ORIGINS | origins, exhibits.SIDE_TABLES
    )
    written = _write_exhibits(functions, results, sources, tables, figures)
    contrasts, claimed = results.contrasts, results.verdicts.to_dict("records")
    states = {name: wording.states(row) for name, row in contrasts.items()}
    states |= {row["id"]: [row["verdict"]] for row in claimed}
    states |= {name: [state] for name, state in prose.states(results).items()}
    if sample := record["scale"] == "sample":
        states = {}
    _write_summaries(written, states, tables)
    data = {
        "notice": wording.SAMPLE_NOTICE if sample else None,
        "exhibits": written,
        "scores": {"/".join(key): (n.text, n.interval) for key, n in results.numbers.items()},
        "contrasts": {name: wording.contrast(row) for name, row in contrasts.items()},
        "claims": {row["id"]: wording.claim(row) for row in claimed},
        "states": states,
        "facts": _facts(results, evaluation) | prose.facts(results),
        "parameters": results.parameters,
    }
    typeset(paper.SOURCE, data, pdf, html)
