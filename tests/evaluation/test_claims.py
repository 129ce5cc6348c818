import json
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from threadlab.errors import ThreadlabError
from threadlab.evaluation import expected
from threadlab.evaluation.bootstrap import Cell, Estimate
from threadlab.evaluation.claim_files import ClaimFile, read_claims
from threadlab.evaluation.claims import Judge, judge_claims
from threadlab.evaluation.comparisons import holm
from threadlab.evaluation.study import score_table

NORMAL = norm.ppf(np.linspace(0.001, 0.999, 999))


def verdicts(*tests, topics=(), **claim):
    """The claims that each of `tests` makes about our 0.70 ± 0.01 and some exact scores."""
    exact = {"low": 0.6, "near": 0.679, "same": 0.7, "high": 0.8}
    estimates = {
        Cell("main", "c", "c", m, "f1"): Estimate(np.array([v]), np.full(999, v), 9)
        for m, v in exact.items()
    }
    estimates[Cell("main", "c", "c", "ours", "f1")] = Estimate(
        np.array([0.7]), 0.7 + NORMAL / 100, 9
    )
    common = {
        "claim": "",
        "published": "",
        "rows": {"c": {}},
        "cell": {"experiment": "main", "model": "ours", "metric": "f1"},
    }
    claims = [{"id": f"X{n}", "tests": [test], **common, **claim} for n, test in enumerate(tests)]
    file = ClaimFile.model_validate({"claims": claims, "contrasts": {}})
    return judge_claims(file, Judge(estimates, {"topics": list(topics)}, 0.95), "cpu")[0]


@pytest.mark.parametrize(
    ("test", "verdict"),
    [
        ({"right": {"model": "low"}}, "reproduced"),
        ({"right": {"model": "high"}}, "contradicted"),
        ({"right": {"model": "same"}}, "inconclusive"),
        ({"right": {"model": ["low", "same"]}}, "inconclusive"),
        ({"right": {"model": ["low", "high"]}}, "contradicted"),
        ({"is": "below", "right": 0.8}, "reproduced"),
        ({"is": "about", "right": 0.7}, "reproduced"),
        ({"is": "about", "right": 0.72}, "inconclusive"),
        ({"is": "about", "right": 0.7, "margin": 0.01}, "inconclusive"),
        ({"is": "about", "right": 0.6}, "contradicted"),
        ({"is": "about", "right": {"model": "high"}, "times": 0.875}, "reproduced"),
        ({"right": {"model": ["low", "absent"]}}, "not testable"),
        ({"right": {"model": "$topics"}}, "not testable"),
    ],
)
def test_verdicts(test, verdict):
    assert list(verdicts(test)["verdict"]) == [verdict]


def test_a_marginal_claim_does_not_survive_a_study_of_many():
    marginal, null = {"right": {"model": "near"}}, {"right": {"model": "same"}}
    assert verdicts(marginal)["verdict"][0] == "reproduced"
    assert verdicts(marginal, null)["verdict"][0] == "inconclusive"
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_what_is_missing_is_named_and_can_be_supplied():
    test = {"right": {"model": "$topics"}}
    [measured] = verdicts(test, missing="a topic", beside=[{"right": 0.6}])["measured"]
    assert measured.startswith("Missing: a topic. For comparison, ours f1 0.700 against 0.600")
    assert verdicts(test, topics=["low"])["verdict"][0] == "reproduced"


def test_an_optional_corpus_that_was_not_run_has_no_row_unless_it_is_the_last():
    rows = {"absent": {"optional": True}, "c": {"optional": True, "direct_at": ["cpu"]}}
    found = verdicts({"right": 0.5}, {"right": {"model": "absent"}}, rows=rows)
    assert found[["id", "fidelity", "verdict"]].to_numpy().tolist() == [
        ["X0/c", "direct", "reproduced"],
        ["X1/absent", "proxy", "not testable"],
    ]


@pytest.mark.parametrize(
    ("study", "claims"), [("agreement", 6), ("summarization", 10), ("derailment", 7)]
)
def test_each_study_has_all_its_claims(root, study, claims):
    found = read_claims(root / "src/threadlab" / study / "claims.yaml").claims
    assert [claim.id for claim in found] == [f"{study[0].upper()}{n + 1}" for n in range(claims)]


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


@pytest.mark.parametrize(
    ("value", "alpha", "fails"), [(0.51, 1, False), (0.6, 1, True), (0.6, 2, False)]
)
def test_only_a_mismatch_under_the_accepted_parameters_fails(tmp_path, value, alpha, fails):
    files = []
    for name, score, own in (("here", value, alpha), ("there", 0.5, 1)):
        (folder := tmp_path / name).mkdir()
        (folder / "run.json").write_text(json.dumps({"parameters": {"alpha": own}}))
        (folder / "claims").write_text("id,verdict\nX1/c,reproduced\n")
        added = {"newcomer": 0.9} if name == "here" else {}
        scores(svm=score, **added).to_csv(folder / "scores", index=False)
        files += [folder / "scores", folder / "claims", folder]
    expected.compare("study", *files, False, tmp_path / "table", tmp_path / "outcome")
    refused = pytest.raises(ThreadlabError, match=r"(?s)svm.*0\.6.*differs.*does not reproduce")
    with refused if fails else nullcontext():
        expected.verify([tmp_path / "outcome"], tmp_path / "stamp")
    assert (tmp_path / "stamp").exists() != fails


def test_a_rebuild_may_not_change_a_tolerance():
    found = expected.differences(scores(a=0.5).assign(tolerance=0.9), scores(a=0.5), True)
    assert list(found["status"]) == ["differs"]


def test_a_perfect_score_still_has_a_tolerance(params):
    perfect = {Cell("e", "c", "c", "m", "f1"): Estimate(np.ones(3), np.ones(99), 50)}
    assert list(score_table(perfect, params.evaluation)["tolerance"]) == [2 / 50]
