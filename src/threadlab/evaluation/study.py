"""Scoring a study: from its predictions to its scores, verdicts and evidence."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from threadlab.corpora.schemas import validate
from threadlab.evaluation.bootstrap import Cell, Estimates
from threadlab.evaluation.claim_files import Question, read_claims
from threadlab.evaluation.claims import judge_claims
from threadlab.evaluation.estimate import Estimate
from threadlab.evaluation.judge import Judge
from threadlab.evaluation.scoring import scoring_of
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.predictions import schema

CLAIM_COLUMNS = "id study claim corpus scale fidelity published measured verdict".split()
RESULT_COLUMNS = ["study", *Cell._fields, "value", "low", "high", "n", "scale"]
VERDICT_COLUMNS = (
    "id study claim verdict estimate low high detectable corpora fidelity reason".split()
)
# These metrics do not run from 0 to 1, so they are in a study's scores but not in results.csv.
OTHER_SCALES = re.compile(r"kappa.*|recovery|comments_.*|slope.*|weight(_.*)?|relative_drop.*")


def bounds(metric: str, estimate: Estimate, level: float) -> tuple[float, float]:
    """Return a score's interval, which stays between 0 and 1 where its `metric` does."""
    low, high = estimate.interval(level)
    return (low, high) if OTHER_SCALES.fullmatch(metric) else (max(low, 0), min(high, 1))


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
                *bounds(cell.metric, estimate, settings.level),
                estimate.n,
                estimate.seeds,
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
    verdicts: Path,
    claims: Path,
    evidence: Path,
) -> None:
    """Job: write a study's `scores`, `verdicts`, `claims` by corpus and `evidence`, as CSV.

    It reads only the `predictions` and their `side_tables`, and so needs no text and no model.
    """
    scoring = scoring_of(study)
    record = json.loads((side_tables / "run.json").read_bytes())
    table = validate(schema(study), pd.read_parquet(predictions), str(predictions))
    parameters = record["parameters"][study]
    estimates = scoring.estimate(table, side_tables, parameters, settings)
    file = read_claims(scoring.CLAIMS)
    judge = Judge(estimates, file.lists | scoring.lists(parameters), settings.level)
    judged = judge_claims(file, judge, record["scale"])
    tested = newcomers(with_recorded_roles(roles, record))
    asked = [*file.questions.items(), *challenges(tested, estimates, scoring.HEADLINE)]
    where = {"study": study, "scale": record["scale"]}
    for path, rows, first in (
        (scores, score_table(estimates, settings).assign(**where), RESULT_COLUMNS),
        (verdicts, judged.verdicts.assign(study=study), VERDICT_COLUMNS),
        (claims, judged.by_corpus.assign(**where), CLAIM_COLUMNS),
        (evidence, pd.concat([judged.evidence, judge.answers(asked)]), []),
    ):
        columns = list(dict.fromkeys([*first, *rows.columns]))
        rows.reindex(columns=columns).round(4).to_csv(path, index=False)


def join(scored: dict[str, list[Path]], results: Path, verdicts: Path, claims: Path) -> None:
    """Job: join the studies' files, which `scored` lists as `scores`, `verdicts` and `claims`."""
    rows = {
        kind: pd.concat(pd.read_csv(path, dtype=str, keep_default_na=False) for path in paths)
        for kind, paths in scored.items()
    }
    in_range = ~rows["scores"]["metric"].str.fullmatch(OTHER_SCALES.pattern)
    rows["scores"].loc[in_range, RESULT_COLUMNS].to_csv(results, index=False)
    rows["verdicts"][VERDICT_COLUMNS].to_csv(verdicts, index=False)
    rows["claims"][CLAIM_COLUMNS].to_csv(claims, index=False)
