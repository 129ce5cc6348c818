"""Comparing two sets of predictions in pairs, and grading each model by how alike they are.

Scores alone cannot do this: two unrelated models often reach the same accuracy. So the grade also
asks whether the two give high and low scores to the same items.
"""

from collections.abc import Iterator
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from threadlab.core.terminal import aligned
from threadlab.corpora.entries import LABELS
from threadlab.evaluation.bootstrap import score_labels
from threadlab.evaluation.comparisons import compare
from threadlab.evaluation.estimate import Estimate
from threadlab.evaluation.scoring import scoring_of
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.evaluation.study import bounds
from threadlab.learning.predictions import CONDITION, probability_columns

LEAST_LIKENESS = 0.85
"""The share of the correlation that another set of seeds would give, which equivalents reach."""
LARGEST_GAP = 0.01
GAP_CHANCE = 0.001
"""A score differs if it moves by more than `LARGEST_GAP`, with a p-value below `GAP_CHANCE`."""

PREDICTED = ["seed", "item", "label", "prediction", "score"]
COLUMNS = [
    *CONDITION,
    *"metric value low high other difference difference_low difference_high p".split(),
    *"same_decisions likeness grade".split(),
]


def _signal(rows: pd.DataFrame, study: str, decisions: bool) -> pd.DataFrame:
    """Return what a model says of each item, with a column for each seed.

    That is the rank of its score within its fold, or each class's probability, or its decision.
    """
    if decisions:
        said = pd.DataFrame({label: rows["prediction"] == label for label in LABELS[study]})
    elif columns := list(probability_columns(study).values()):
        said = rows.reindex(columns=columns)
    else:
        said = rows.groupby(["seed", "fold"])[["score"]].rank(pct=True)
    said = said.astype(float)
    centred = said - said.groupby([rows["seed"], rows["fold"]]).transform("mean")
    by_item = centred.set_index([rows["item"], rows["seed"]]).stack()
    return pd.DataFrame(by_item.unstack("seed").sort_index())


def _varies(signal: pd.DataFrame) -> bool:
    return bool(signal.notna().all(axis=None) and signal.std().min() > 1e-9)


def _reliability(signal: pd.DataFrame) -> float:
    """Return how well a mean over these seeds would correlate with a mean over as many others."""
    if (seeds := signal.shape[1]) == 1:
        return 1.0
    between = max(0.0, (np.corrcoef(signal.T).sum() - seeds) / (seeds * seeds - seeds))
    return float(seeds * between / (1 + (seeds - 1) * between))  # Spearman and Brown's formula.


def _likeness(rows: pd.DataFrame, others: pd.DataFrame, study: str) -> tuple[float, float]:
    """Return the correlation of two models over the items, and the least that equivalents have."""
    for decisions in (False, True):
        signals = [_signal(side, study, decisions) for side in (rows, others)]
        if all(map(_varies, signals)):
            ours, theirs = (signal.mean(axis=1) for signal in signals)
            expected = max(map(_reliability, signals))
            # A correlation that is low anyway, as a random model's is, also varies by chance.
            chance = 4 * (1 - expected**2) / np.sqrt(rows["item"].nunique())
            return float(ours.corr(theirs)), LEAST_LIKENESS * expected - chance
    return nan, nan


def _pairing(rows: pd.DataFrame, others: pd.DataFrame, study: str) -> tuple[float, float, str]:
    """Return the share of equal decisions, the likeness, and the grade that those allow."""
    ours, theirs = (
        side[PREDICTED].sort_values(["seed", "item"], ignore_index=True) for side in (rows, others)
    )
    if len(ours) == len(theirs) and (ours == theirs).all(axis=None):
        return 1.0, 1.0, "identical"
    pairs = ours.merge(theirs, on=["seed", "item"])
    same = float((pairs["prediction_x"] == pairs["prediction_y"]).mean())
    labels = (set(zip(side["item"], side["label"], strict=True)) for side in (ours, theirs))
    if next(labels) != next(labels):
        return same, nan, "different"
    likeness, least = _likeness(rows, others, study)
    alike = same >= LEAST_LIKENESS if np.isnan(likeness) else likeness >= least
    return same, likeness, "equivalent" if alike else "different"


def _conditions(table: pd.DataFrame) -> dict[Any, pd.DataFrame]:
    return dict(iter(table.reset_index(drop=True).groupby(CONDITION))) if len(table) else {}


def _graded(
    rows: pd.DataFrame | None, others: pd.DataFrame | None, study: str, settings: EvaluationSettings
) -> Iterator[tuple[str, Any]]:
    metric = scoring_of(study).HEADLINE

    def estimate(side: pd.DataFrame) -> Estimate:
        [found] = score_labels(side, LABELS[study], [metric], settings).values()
        return found

    yield "metric", metric
    if rows is None:
        assert others is not None
        yield from {"other": estimate(others).value, "grade": "missing"}.items()
        return
    ours = estimate(rows)
    low, high = bounds(metric, ours, settings.level)
    yield from {"value": ours.value, "low": low, "high": high}.items()
    if others is None:
        yield "grade", "new"
        return
    same, likeness, grade = _pairing(rows, others, study)
    outcome = compare(ours, "above", ours if grade == "identical" else estimate(others))
    gap, p = outcome.difference, min(outcome.p_for, outcome.p_against)
    if abs(gap.value) > LARGEST_GAP and p < GAP_CHANCE:
        grade = "different"
    yield from zip(("difference_low", "difference_high"), gap.interval(settings.level), strict=True)
    yield from {"other": outcome.right.value, "difference": gap.value, "p": p}.items()
    yield from {"same_decisions": same, "likeness": likeness, "grade": grade}.items()


def grade_models(
    rows: pd.DataFrame, others: pd.DataFrame, study: str, settings: EvaluationSettings
) -> pd.DataFrame:
    """Return a row of `COLUMNS` for each model, on each test, in either table of predictions.

    `value` is the study's main metric in `rows`, and `other` is that in `others`. The `grade` is
    `identical`, `equivalent` or `different`; or `new` or `missing`, for a model that only `rows` or
    only `others` has.
    """
    ours, theirs = _conditions(rows), _conditions(others)
    table = [
        dict(zip(CONDITION, key, strict=True))
        | dict(_graded(ours.get(key), theirs.get(key), study, settings))
        for key in sorted(ours | theirs)
    ]
    return pd.DataFrame(table, columns=COLUMNS)


def as_text(graded: pd.DataFrame, other: str) -> str:
    """Lay out graded models for a terminal. `other` heads the column of the other side's scores."""

    def interval(*columns: str, sign: str = "") -> list[str]:
        return [
            "-" if np.isnan(value) else f"{value:{sign}z.3f} [{low:{sign}z.3f}, {high:{sign}z.3f}]"
            for value, low, high in graded[list(columns)].to_numpy(float)
        ]

    crosses = graded["train"] != graded["test"]
    shown = graded[[name for name in graded if name not in COLUMNS]].assign(
        experiment=graded["experiment"],
        model=graded["model"],
        corpus=graded["test"].mask(crosses, graded["train"] + " → " + graded["test"]),
        metric=graded["metric"],
        score=interval("value", "low", "high"),
    )
    if graded["other"].notna().any():
        shown[other] = graded["other"].map("{:.3f}".format).replace("nan", "-")
        shown["difference"] = interval("difference", "difference_low", "difference_high", sign="+")
        shown["p"] = graded["p"].map("{:.3f}".format).replace({"nan": "-", "0.000": "<0.001"})
        shown["grade"] = graded["grade"]
    if (graded["experiment"] == "main").all():
        shown = shown.drop(columns="experiment")
    lines = [list(map(str, shown.columns)), *shown.astype(str).to_numpy().tolist()]
    return "\n".join(map(str.rstrip, aligned(lines)))
