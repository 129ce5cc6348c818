"""Testing a user's model against stored predictions: `threadlab.evaluate`."""

import json
import tempfile
from math import nan
from os import PathLike
from pathlib import Path

import pandas as pd

from threadlab.core.calls import Call
from threadlab.core.places import REPORTS, WORKFLOW
from threadlab.corpora.entries import LABELS
from threadlab.errors import ThreadlabError
from threadlab.evaluation.bootstrap import Estimates, score_auroc, score_class_auroc, score_labels
from threadlab.evaluation.comparisons import compare
from threadlab.evaluation.scoring import scoring_of
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.evaluation.study import bounds
from threadlab.learning.loop import Trial, cross_fit
from threadlab.learning.predictions import probability_columns
from threadlab.learning.user_model import Predict
from threadlab.registry.loading import find_dataset, prepare
from threadlab.registry.parameters import load_settings
from threadlab.registry.settings import Settings
from threadlab.registry.studies import Registry, users_fit

COLUMNS = ["model", "metric", "value", "low", "high", "difference", "p"]
SAME_TEST = ["item", "group", "fold", "label"]


def _settings_of(folder: Path, study: str) -> tuple[Settings, bool]:
    """The settings behind some stored predictions' folds, and whether they are the sample's."""
    if not (folder / f"{study}.parquet").exists():
        raise ThreadlabError(f"{folder} holds no predictions of {study}: finish that run first.")
    record = json.loads((folder / study / "run.json").read_bytes())
    same = {"splits": record["parameters"]["splits"]}
    if study == "agreement":
        same["agreement.neutral_band"] = record["parameters"][study]["neutral_band"]
    assignments = (f"{key}={json.dumps(value)}" for key, value in same.items())
    return load_settings(record["scale"], assignments), record["scale"] == "sample"


def _estimate(
    rows: pd.DataFrame, study: str, metric: str, settings: EvaluationSettings
) -> Estimates:
    if metric == "auroc" and (columns := probability_columns(study)):
        found = score_class_auroc(rows, columns, settings)
        return {cell: estimate for cell, estimate in found.items() if cell.metric == metric}
    if metric == "auroc":
        return score_auroc(rows, LABELS[study][0], settings)
    return score_labels(rows, LABELS[study], [metric], settings)


def _table(estimates: Estimates, name: str, level: float) -> pd.DataFrame:
    [new] = (estimate for cell, estimate in estimates.items() if cell.model == name)
    rows = []
    for cell, estimate in sorted(estimates.items(), key=lambda p: (p[1] is not new, -p[1].value)):
        outcome = compare(new, "above", estimate)
        paired = [new.value - estimate.value, min(outcome.p_for, outcome.p_against)]
        scored = [cell.model, cell.metric, estimate.value, *bounds(cell.metric, estimate, level)]
        rows.append(scored + ([nan, nan] if estimate is new else paired))
    return pd.DataFrame(rows, columns=COLUMNS)


def evaluate(
    predict: Predict | str | PathLike[str],
    study: str | None = None,
    corpus: str = "",
    *,
    metric: str | None = None,
    name: str = "yours",
    run: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """Test a model on the folds of a corpus, and against every model of the published results.

    `predict(train, test)` is a function as docs/your-own.md describes it, or a Python file that
    defines one. Nothing else is trained: the other models' predictions come with threadlab, or
    from the folder of a finished `run`, such as `results/cpu`. The `corpus` implies the `study`,
    and the default `metric` is the study's main one.

    The first row of the result is the new model, under its `name`; the others follow from best
    to worst. `value` is a model's score, and `low` and `high` bound its 95% interval. `difference`
    is the new model's score less that row's, and `p` is the two-sided p-value of their paired
    test, which is not corrected for the number of rows.
    """
    dataset = find_dataset(Registry(load_settings()), corpus)
    if study not in (None, dataset.study):
        raise ThreadlabError(f"{corpus} is a corpus of the {dataset.study} study, not of {study}.")
    study, scoring = dataset.study, scoring_of(dataset.study)
    metrics = [*scoring.METRICS, "auroc"]
    if (metric := metric or scoring.HEADLINE) not in metrics:
        raise ThreadlabError(f"The metrics of {study} are {', '.join(metrics)}, not {metric}.")
    if not callable(predict) and not (predict := Path(predict)).is_file():
        raise ThreadlabError(f"{predict} does not exist: name a Python file, or pass a function.")
    folder = Path(run, "report/predictions") if run else WORKFLOW / REPORTS / "predictions"
    settings, sample = _settings_of(folder, study)
    where = {"experiment": "main", "train": dataset.trained_on or corpus, "test": corpus}
    rivals = pd.read_parquet(
        folder / f"{study}.parquet", filters=[(key, "==", value) for key, value in where.items()]
    )
    if rivals.empty:
        raise ThreadlabError(
            f"The stored predictions have no model that is trained and tested on {corpus}. "
            "docs/your-own.md shows how the workflow trains every model on another corpus."
        )
    if name in set(rivals["model"]):
        raise ThreadlabError(f"The stored predictions have a model named {name}: choose another.")
    protocol, _ = prepare(Registry(settings), dataset, sample)
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(name, Call(users_fit(study)).bind(predict=predict))
        new = cross_fit(protocol, [trial], Path(scratch)).decisions
    if set(new[SAME_TEST].itertuples(False)) != set(rivals[SAME_TEST].itertuples(False)):
        raise ThreadlabError(
            f"The items or folds of {corpus} are not those of the stored predictions, so the tests "
            "would not be paired. Run the workflow, and pass its folder as `run`."
        )
    estimates = _estimate(pd.concat([new, rivals]), study, metric, settings.evaluation)
    if not estimates:
        raise ThreadlabError(f"{metric} is not defined on {corpus}, which lacks that label.")
    return _table(estimates, name, settings.evaluation.level)
