"""Scoring a study: from its predictions to its scores, verdicts and evidence."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from threadlab.corpora.schemas import validate
from threadlab.evaluation.bootstrap import Cell, Estimates, interval
from threadlab.evaluation.claim_files import Question, read_claims
from threadlab.evaluation.claims import Judge, judge_claims
from threadlab.evaluation.scoring import scoring_of
from threadlab.learning.predictions import schema
from threadlab.registry.evaluation_settings import EvaluationSettings

CLAIM_COLUMNS = "id study claim corpus scale fidelity published measured verdict".split()
RESULT_COLUMNS = ["study", *Cell._fields, "value", "low", "high", "n", "scale"]
# These metrics do not run from 0 to 1, so they are in a study's scores but not in results.csv.
OTHER_SCALES = ["kappa", "recovery", "comments_seen", "comments_left"]


def read_table(path: Path) -> pd.DataFrame:
    """Read one of our CSV files, in which a name such as `none` or `null` is text, not NaN."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def score_table(estimates: Estimates, settings: EvaluationSettings) -> pd.DataFrame:
    """Return a row per score, with its interval and the tolerance that a rerun is allowed."""
    table = pd.DataFrame(
        [
            (
                *cell,
                estimate.value,
                *interval(estimate.draws, settings.level),
                estimate.n,
                len(estimate.by_seed),
                estimate.by_seed.std(ddof=1) if len(estimate.by_seed) > 1 else np.nan,
            )
            for cell, estimate in sorted(estimates.items(), key=lambda pair: pair[0])
        ],
        columns=[*Cell._fields, "value", "low", "high", "n", "seeds", "seed_deviation"],
    )
    allowed = settings.tolerance
    table["tolerance"] = (
        allowed.seed_deviations * table["seed_deviation"].fillna(0) * np.sqrt(2 / table["seeds"])
        + allowed.interval_share * (table["high"] - table["low"])
        + allowed.items / table["n"].clip(lower=1)
    )
    return table


def with_recorded_roles(roles: Mapping[str, str], record: Mapping[str, Any]) -> dict[str, str]:
    """Return `roles` with the user's own models added, as the `record` of a run names them."""
    return {**roles, **dict.fromkeys(record["parameters"].get("own_models", []), "user")}


def newcomers(roles: Mapping[str, str]) -> list[str]:
    """The models that are not the study's, each of which is tested against every other model."""
    return [name for name, role in roles.items() if role in ("extension", "user")]


def challenges(models: list[str], estimates: Estimates, metric: str) -> list[tuple[str, Question]]:
    """Return named questions that set each of `models` against every other model of `main`."""
    others = sorted({cell.model for cell in estimates if cell.experiment == "main"})
    where = {"experiment": "main", "metric": metric}
    return [
        (f"versus/{model}", Question.model_validate(sides))
        for model in models
        for sides in ({"left": where | {"model": model}, "right": {"model": o}} for o in others)
    ]


def score(
    study: str,
    roles: dict[str, str],
    predictions: Path,
    side_tables: Path,
    settings: EvaluationSettings,
    scores: Path,
    claims: Path,
    evidence: Path,
) -> None:
    """Job: write a study's `scores`, its verdicts (`claims`) and their `evidence`, as CSV.

    It reads only the `predictions` and their `side_tables`, and so needs no text and no model.
    """
    scoring = scoring_of(study)
    record = json.loads((side_tables / "run.json").read_bytes())
    table = validate(schema(study), pd.read_parquet(predictions), str(predictions))
    parameters = record["parameters"][study]
    estimates = scoring.estimate(table, side_tables, parameters, settings)
    judge = Judge(estimates, {"topics": list(parameters.get("topics", []))}, settings.level)
    file = read_claims(scoring.CLAIMS)
    verdicts, comparisons = judge_claims(file, judge, record["scale"])
    tested = newcomers(with_recorded_roles(roles, record))
    asked = [*file.questions.items(), *challenges(tested, estimates, scoring.HEADLINE)]
    comparisons = pd.concat([comparisons, judge.answers(asked)])
    where = {"study": study, "scale": record["scale"]}
    rows = score_table(estimates, settings).assign(**where)
    columns = list(dict.fromkeys([*RESULT_COLUMNS, *rows.columns]))
    rows[columns].round(4).to_csv(scores, index=False)
    verdicts = verdicts.assign(**where).reindex(columns=[*CLAIM_COLUMNS, "p"])
    verdicts.round(4).to_csv(claims, index=False)
    comparisons.round(4).to_csv(evidence, index=False)


def join(scores: list[Path], verdicts: list[Path], results: Path, claims: Path) -> None:
    """Job: join the studies' `scores` in `results`, and their `verdicts` in `claims`."""
    rows = pd.concat(pd.read_csv(path, dtype=str, keep_default_na=False) for path in scores)
    rows.loc[~rows["metric"].isin(OTHER_SCALES), RESULT_COLUMNS].to_csv(results, index=False)
    rows = pd.concat(pd.read_csv(path, dtype=str, keep_default_na=False) for path in verdicts)
    rows[CLAIM_COLUMNS].to_csv(claims, index=False)
