import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from threadlab.evaluation.bootstrap import score_auroc, score_class_auroc, score_labels, score_means
from threadlab.evaluation.comparisons import compare
from threadlab.evaluation.estimate import pool
from threadlab.evaluation.regression import first_weight
from threadlab.learning import metrics, threshold

WHERE = {"experiment": "main", "train": "t", "test": "t", "model": "m", "seed": 0}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def table(**columns):
    rows = pd.DataFrame(WHERE | columns)
    return rows if "group" in rows else rows.assign(group=rows.index.astype(str))


def only(estimates):
    [estimate] = estimates.values()
    return estimate


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), max_size=30))
def test_metrics_agree_with_scikit_learn(params, extra):
    labels, guesses = map(list, zip(("a", "b"), ("b", "b"), ("c", "a"), *extra, strict=True))
    expected = {
        "accuracy": reference.accuracy_score(labels, guesses),
        "macro_f1": reference.f1_score(labels, guesses, average="macro"),
        "weighted_f1": reference.f1_score(labels, guesses, average="weighted"),
        "balanced_accuracy": reference.balanced_accuracy_score(labels, guesses),
        "kappa": reference.cohen_kappa_score(labels, guesses),
        "kappa_c": reference.cohen_kappa_score(*(np.array(x) == "c" for x in (labels, guesses))),
        "precision_c": reference.precision_score(labels, guesses, average=None, zero_division=0)[2],
        "recall": reference.recall_score(labels, guesses, average=None)[0],
        "false_positive_rate": np.mean(
            [g == "a" for own, g in zip(labels, guesses, strict=True) if own != "a"]
        ),
    }
    found = score_labels(
        table(label=labels, prediction=guesses), "abc", expected, params.evaluation
    )
    assert {cell.metric: own.value for cell, own in found.items()} == pytest.approx(expected)


SCORED = st.lists(st.tuples(st.booleans(), st.integers(0, 6)), max_size=20).map(
    lambda own: [(True, 3), (False, 2), *own]
)


@given(SCORED)
def test_auroc_agrees_with_scikit_learn(params, scored):
    truth, scores = zip(*scored, strict=True)
    found = only(
        score_auroc(table(label=list(map(str, truth)), score=scores), "True", params.evaluation)
    )
    assert found.value == pytest.approx(reference.roc_auc_score(truth, scores))


@given(SCORED)
def test_no_threshold_beats_the_chosen_one(scored):
    truth, scores = map(np.array, zip(*scored, strict=True))
    for objective, metric in (
        (metrics.accuracy, reference.accuracy_score),
        (metrics.kappa, reference.cohen_kappa_score),
        (metrics.weighted_f1, lambda *both: reference.f1_score(*both, average="weighted")),
    ):
        chosen = threshold.best_threshold(scores, truth, objective)
        assert metric(truth, scores > chosen) == pytest.approx(
            max(metric(truth, scores > n) for n in range(-1, 7))
        )


def width(estimate):
    low, high = estimate.interval(0.95)
    return high - low


def test_the_interval_follows_groups_and_not_rows(params):
    values = np.tile([0.0, 1.0], 200)
    copied = table(metric="m", value=values.repeat(9), group=np.arange(400).repeat(9).astype(str))
    for rows in (table(metric="m", value=values), copied):
        assert width(only(score_means(rows, params.evaluation))) == pytest.approx(
            2 * 1.96 * 0.5 / 20, rel=0.15
        )


def test_the_interval_covers_the_seeds_too(params):
    rows = pd.concat(table(metric="m", value=[seed / 4] * 10, seed=seed) for seed in range(5))
    estimate = only(score_means(rows, params.evaluation))
    assert (estimate.value, estimate.n) == (0.5, 10)
    assert width(estimate) > 0.4


def test_differences_are_paired_whatever_the_order_of_rows(params):
    values = np.random.default_rng(0).random(100)
    left = only(score_means(table(metric="m", value=values + 0.01)[::-1], params.evaluation))
    right = only(score_means(table(metric="m", value=values), params.evaluation))
    outcome = compare(left, "above", right)
    assert width(left) > 0.05
    assert outcome.difference.interval(0.95) == pytest.approx((0.01, 0.01))
    assert outcome.p_for < 0.001 < outcome.p_against


def test_groups_that_two_corpora_share_are_resampled_together(params):
    rows = table(metric="m", value=np.random.default_rng(0).random(400))
    whole, most = (only(score_means(part, params.evaluation)) for part in (rows, rows[:380]))
    apart = only(score_means(rows.assign(group="other" + rows["group"]), params.evaluation))
    assert width(pool([whole, most])) == pytest.approx(width(whole), rel=0.05)
    assert width(pool([whole, apart])) == pytest.approx(width(whole) / 2**0.5, rel=0.1)


def test_the_auroc_of_three_classes_agrees_with_scikit_learn(params):
    random, columns = np.random.default_rng(0), {label: f"p_{label}" for label in "abc"}
    chances, labels = random.dirichlet([1, 1, 1], 60), random.choice(list("abc"), 60)
    rows = table(label=labels, **dict(zip(columns.values(), chances.T, strict=True)))
    found = {
        c.metric: e.value for c, e in score_class_auroc(rows, columns, params.evaluation).items()
    }
    assert found["auroc"] == pytest.approx(
        reference.roc_auc_score(labels, chances, multi_class="ovr")
    )
    assert found["auroc_b"] == pytest.approx(reference.roc_auc_score(labels == "b", chances[:, 1]))
    assert not score_class_auroc(rows.drop(columns="p_a"), columns, params.evaluation)


def test_a_weight_agrees_with_scikit_learn_and_holds_the_other_feature_fixed(params):
    random = np.random.default_rng(0)
    length = random.normal(size=2000)
    rows = table(tone=random.normal(-length), length=length)
    truth = pd.Series(random.logistic(size=2000) < length)
    alone, beside = (
        first_weight(rows, names, truth, params.evaluation)
        for names in (["tone"], ["tone", "length"])
    )
    model = LogisticRegression(alpha=1e-3, tol=1e-8).fit(scale(rows[["tone", "length"]]), truth)
    assert beside.value == pytest.approx(model.coef_[0, 0], abs=1e-4)
    assert alone.interval(0.95)[1] < 0
    assert beside.interval(0.95)[0] < 0 < beside.interval(0.95)[1]
