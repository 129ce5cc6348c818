import json
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from threadlab.errors import ThreadlabError
from threadlab.evaluation import expected
from threadlab.evaluation.bootstrap import Cell
from threadlab.evaluation.estimate import Estimate
from threadlab.evaluation.study import read_table, score_table
from threadlab.learning.predictions import CONDITION


def scores(**values):
    rows = pd.DataFrame({"model": values.keys(), "value": values.values()})
    return rows.assign(
        experiment="e", train="c", test="c", metric="f1", low=0.1, high=0.9, tolerance=0.02
    )


def test_tolerances_are_two_sided():
    accepted, run = (
        scores(a=0.5, b=0.5, c=0.5, d=0.5, e=0.5),
        scores(a=0.5, b=0.49, c=0.53, d=0.47, f=0.5),
    )
    assert list(expected.differences(run, accepted, False)["status"]) == [
        "same",
        "close",
        "differs",
        "differs",
        "missing",
        "new",
    ]
    assert list(expected.differences(run, accepted, True)["status"][:2]) == ["same", "differs"]


@pytest.fixture(scope="module")
def forecasts(root):
    """The accepted predictions of two forecasters whose accuracies are close."""
    where = [("experiment", "==", "main"), ("test", "==", "wiki_thinned")]
    rows = pd.read_parquet(root / "reports/predictions/derailment.parquet", filters=where)
    return {name: rows[rows["model"] == name] for name in ("hierarchical_full", "bag_of_words")}


@pytest.fixture
def verify(tmp_path, params, forecasts):
    """Return a function that checks a run against an accepted one, and expects a `fault` or none.

    Both have one forecaster, and a score that is 0.5 in the accepted run. `cell` places that score.
    """

    def verify(predictions, value, fault, alpha=1, **cell):
        files = []
        for name, score, own, made in (
            ("here", value, alpha, predictions),
            ("there", 0.5, 1, forecasts["hierarchical_full"]),
        ):
            (folder := tmp_path / name).mkdir()
            (folder / "run.json").write_text(json.dumps({"parameters": {"alpha": own}}))
            (folder / "claims").write_text("id,verdict\nX1,reproduced\n")
            added = [scores(newcomer=0.9)] if name == "here" else []
            table = pd.concat([scores(svm=score).assign(**cell), *added])
            table.to_csv(folder / "scores", index=False)
            made.assign(model="hierarchical_full").to_parquet(folder / "predictions")
            files += [folder / "predictions", folder / "scores", folder / "claims", folder]
        written = [tmp_path / name for name in ("table", "grades", "outcome")]
        expected.compare("derailment", *files, params.evaluation, False, False, *written)
        refused = pytest.raises(ThreadlabError, match=rf"(?s){fault}.*does not reproduce")
        with refused if fault else nullcontext():
            expected.verify([tmp_path / "outcome"], tmp_path / "stamp")
        assert (tmp_path / "stamp").exists() == (not fault)

    return verify


@pytest.mark.parametrize(
    ("value", "model", "alpha", "fault"),
    [
        (0.51, "hierarchical_full", 1, None),
        (0.6, "hierarchical_full", 1, r"svm.*0\.6.*differs"),
        (0.5, "bag_of_words", 1, "hierarchical_full +wiki_thinned .* different"),
        (0.6, "bag_of_words", 2, None),
    ],
)
def test_only_a_mismatch_under_the_accepted_parameters_fails(
    verify, forecasts, value, model, alpha, fault
):
    verify(forecasts[model], value, fault, alpha)


@pytest.mark.parametrize(
    ("experiment", "rounding", "fault"),
    [
        ("main", 1e-4, None),
        ("with_comments", 1e-4, None),
        ("with_comments", 0, "with_comments.*differs"),
        ("whole_context", 1e-4, "whole_context.*differs"),
    ],
)
def test_a_score_may_move_only_with_the_equivalent_predictions_that_it_is_computed_from(
    verify, forecasts, experiment, rounding, fault
):
    rows = forecasts["hierarchical_full"]
    cell = {name: rows[name].iloc[0] for name in CONDITION} | {"experiment": experiment}
    verify(rows.assign(score=rows["score"] + rounding), 0.6, fault, **cell)


@pytest.mark.parametrize(
    ("study", "independent"),
    [
        ("summarization", "dialogue_acts extracts labellings pronouns transfer"),
        ("derailment", "pretraining seen_1 seen_2 seen_3 seen_4 seen_most whole_context"),
        ("agreement", "curve label_noise_sided"),
    ],
)
def test_every_other_accepted_score_is_traced_to_its_predictions(root, study, independent):
    table = read_table(root / f"reports/scores/{study}.csv")
    made = pd.read_parquet(root / f"reports/predictions/{study}.parquet", columns=CONDITION)
    grades = expected.grades_behind(table, made.drop_duplicates().assign(grade="any"), study)
    assert set(table["experiment"][pd.isna(grades)]) == set(independent.split())


def test_a_rebuild_may_not_change_a_tolerance():
    found = expected.differences(scores(a=0.5).assign(tolerance=0.9), scores(a=0.5), True)
    assert list(found["status"]) == ["differs"]


def test_a_perfect_score_still_has_a_tolerance(params):
    perfect = {
        Cell("e", "c", "c", "m", "f1"): Estimate(
            np.ones(3), *np.ones((2, 99)), 3, pd.Series([25, 25])
        )
    }
    assert list(score_table(perfect, params.evaluation)["tolerance"]) == pytest.approx([2 / 50])
