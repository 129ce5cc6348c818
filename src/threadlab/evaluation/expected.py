"""Comparing a run's predictions, scores and verdicts with those of the accepted run."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.core.progress import log
from threadlab.errors import ThreadlabError
from threadlab.evaluation.bootstrap import Cell
from threadlab.evaluation.grades import as_text, grade_models
from threadlab.evaluation.scoring import scoring_of
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.evaluation.study import read_table
from threadlab.learning.predictions import CONDITION

ROUNDING = 1.5e-4  # Scores are stored to four places.
ROWS_PRINTED = 15


def differences(scores: pd.DataFrame, expected: pd.DataFrame, exact: bool) -> pd.DataFrame:
    """Return a row for every score of either run, with its `status`.

    That is `same`, `close`, `differs`, `missing` or `new`. If `exact`, there is no tolerance, and
    every number of a row counts.
    """
    keys = list(Cell._fields)
    both = expected.merge(scores, "outer", keys, suffixes=("_expected", ""))
    table = both[keys].assign(
        expected=both["value_expected"],
        value=both["value"],
        difference=(both["value"] - both["value_expected"]).round(4),
        tolerance=0.0 if exact else both["tolerance_expected"],
    )
    compared = list(expected.select_dtypes("number")) if exact else ["value"]
    gap = pd.concat([(both[c] - both[f"{c}_expected"]).abs() for c in compared], axis=1).max(axis=1)
    table["status"] = np.select(
        [
            table["value"].isna(),
            table["expected"].isna(),
            gap <= ROUNDING,
            gap <= table["tolerance"] + ROUNDING,
        ],
        ["missing", "new", "same", "close"],
        "differs",
    )
    return table


def grades_behind(scores: pd.DataFrame, graded: pd.DataFrame, study: str) -> list[str | None]:
    """Return the grade of the predictions that each score is computed from.

    That is None for a score that rests on something else, as ROUGE rests on the extracts' words.
    """
    grades = dict(zip(graded[CONDITION].itertuples(False, None), graded["grade"], strict=True))
    rescored = scoring_of(study).RESCORED
    found = []
    for experiment, train, test, model in scores[CONDITION].itertuples(False, None):
        if (experiment, train, test, model) not in grades and experiment in rescored:
            experiment, model = "main", rescored[experiment] or model
        found.append(grades.get((experiment, train, test, model)))
    return found


def changed_verdicts(
    verdicts: Path, expected: Path, exact: bool = False, names: tuple[str, str] = ("here", "there")
) -> list[str]:
    """Return a line for each claim whose verdict differs or, if `exact`, whose evidence does."""
    now, before = (
        read_table(path).astype(object).fillna("").set_index("id").to_dict("index")
        for path in (verdicts, expected)
    )
    lines = []
    for name in before | now:
        there, here = (rows.get(name, {"verdict": "absent"}) for rows in (before, now))
        if there["verdict"] != here["verdict"]:
            lines.append(f"{name}: {here['verdict']} {names[0]}, {there['verdict']} {names[1]}")
        elif exact and there != here:
            lines.append(f"{name}: its wording or its evidence differs")
    return lines


def tally(kinds: pd.Series[str]) -> str:
    """Word how many there are of each kind, as in "3 identical, 1 different"."""
    return ", ".join(f"{n} {kind}" for kind, n in kinds.value_counts().items())


def _same_parameters(side_tables: Path, others: Path) -> bool:
    ours, theirs = (json.loads((f / "run.json").read_bytes()) for f in (side_tables, others))
    return bool(ours["parameters"] == theirs["parameters"])


def compare(
    study: str,
    predictions: Path,
    scores: Path,
    verdicts: Path,
    side_tables: Path,
    expected_predictions: Path,
    expected_scores: Path,
    expected_verdicts: Path,
    expected_side_tables: Path,
    settings: EvaluationSettings,
    exact: bool,
    varied: bool,
    comparison: Path,
    grades: Path,
    outcome: Path,
) -> None:
    """Job: compare a study's `predictions`, `scores` and `verdicts` with the accepted run's.

    The table of scores goes to `comparison`, and that of models to `grades`. `outcome` gets a JSON
    summary that says whether there is a fault. There is one if the parameters are the accepted
    run's, and a model is different or missing, or a score is outside its tolerance although its
    model is not merely equivalent. A new model, or a verdict that has turned on noise, is a fault
    only in a rebuild, which is `exact`.

    `varied` says that the run changes one of the accepted run's parameters. The studies borrow each
    other's models, so any of them may then differ. A parameter that is only added, such as a user's
    model, excuses just the study whose record has it.
    """
    # A rebuild reads the accepted predictions themselves, so it has no model to grade.
    sides = (
        pd.DataFrame() if exact else pd.read_parquet(p) for p in (predictions, expected_predictions)
    )
    graded = grade_models(next(sides), next(sides), study, settings)
    graded.round(4).to_csv(grades, index=False)
    table = differences(read_table(scores), read_table(expected_scores), exact)
    table.to_csv(comparison, index=False)
    lines = [] if exact else [f"{study}, models against reports/: {tally(graded['grade'])}."]
    if len(unlike := graded[graded["grade"].isin(["different", "missing"])]):
        lines.append(as_text(unlike.sort_values("likeness").head(ROWS_PRINTED), "accepted"))
    lines.append(f"{study}, scores against reports/: {tally(table['status'])}.")
    # An equivalent model's threshold may jump, which moves its recall far more than its accuracy.
    equivalent = [grade == "equivalent" for grade in grades_behind(table, graded, study)]
    excused = (table["status"] == "differs") & np.array(equivalent, bool)
    if excused.any():
        lines.append(
            f"Of the scores that differ, those of equivalent models are no fault: {excused.sum()}."
        )
    off = table[~table["status"].isin(["same", "close"]) & ~excused]
    if len(off):
        worst = off.sort_values("difference", key=abs, ascending=False).head(ROWS_PRINTED)
        lines.append(worst.to_string(index=False, na_rep="-"))
    changed = changed_verdicts(verdicts, expected_verdicts, exact)
    if varied := varied or not _same_parameters(side_tables, expected_side_tables):
        lines.append("The parameters are not the accepted run's, so differences are no fault.")
    wrong = (len(off) or changed) if exact else (len(unlike) or (off["status"] != "new").any())
    summary = {"fault": bool(wrong) and not varied, "lines": lines + changed}
    outcome.write_text(json.dumps(summary), encoding="utf-8")


def verify(outcomes: list[Path], stamp: Path) -> None:
    """Job: log the `outcomes` of `compare`, and fail if one has a fault, or else write `stamp`."""
    results = [json.loads(path.read_bytes()) for path in outcomes]
    lines = [line for outcome in results for line in outcome["lines"]]
    text = "\n".join([*lines, f"Every model and score is compared in {outcomes[0].parent}/."])
    if any(outcome["fault"] for outcome in results):
        raise ThreadlabError(f"{text}\nThis run does not reproduce the accepted one.")
    log.info(text)
    stamp.write_text(f"{text}\n", encoding="utf-8")
