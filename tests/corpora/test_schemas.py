import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandera.config import config_context

from threadlab.corpora.derailment_labels import OUTCOMES, outcome_table
from threadlab.corpora.overlap import linked_groups, overlaps, overlaps_across
from threadlab.corpora.schemas import UTTERANCES, utterance_table, validate
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import check_split, cross_validation, hold_out
from threadlab.errors import ThreadlabError
from threadlab.learning.predictions import choose_by_validation, schema


def utterances(*links):
    return utterance_table((c, own, parent, "hazel", "Private words.") for c, own, parent in links)


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ([("c", "a", None), ("c", "a", None)], r"column id: field_uniqueness\n.*row 0.*\n.*row 1"),
        ([("c", "a", None), ("c", "b", "x")], r"same conversation\n +row 1: .*id=b, reply_to=x"),
        ([("c", "a", None), ("d", "b", "a")], r"same conversation\n +row 1"),
        ([("c", "a", "b"), ("c", "b", "a")], r"no cycles.*\n +row 0: .*id=a"),
        ([("c", "a", "a")], r"no cycles.*\n +row 0"),
        ([], "has rows"),
    ],
)
def test_a_bad_table_lists_its_rows_but_no_text_or_name(links, message):
    with pytest.raises(ThreadlabError, match=message) as error:
        validate(UTTERANCES, utterances(*links), "The table")
    assert "Private" not in str(error.value)
    assert "hazel" not in str(error.value)


def test_types_and_extra_columns_are_checked():
    good = utterances(("c", "a", None))
    assert validate(UTTERANCES, good, "The table").equals(good)
    with pytest.raises(ThreadlabError, match="column id"):
        validate(UTTERANCES, good.assign(id=7), "The table")
    with pytest.raises(ThreadlabError, match="violated_rule"):
        validate(UTTERANCES, good.assign(violated_rule=2), "The table")


def test_validation_cannot_be_switched_off():
    with config_context(validation_enabled=False), pytest.raises(ThreadlabError):
        validate(UTTERANCES, utterances(("c", "a", "a")), "The table")


def test_a_pair_may_not_span_the_official_splits():
    table = outcome_table([("a", True, "pair", "train"), ("b", False, "pair", "test")])
    with pytest.raises(ThreadlabError, match="no group is in two splits"):
        validate(OUTCOMES, table, "The table")


def predictions(**changes):
    condition = {
        "experiment": "main",
        "train": "t",
        "test": "t",
        "model": "m",
        "seed": 0,
        "fold": 0,
    }
    rows = {"group": "g", "item": ["a", "b"], "label": "agree", "prediction": "none", "score": 0.5}
    return pd.DataFrame(condition | rows | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"item": ["a", "a"]}, "uniqueness"),
        ({"label": ["agree", "derails"]}, r"column label: isin.*\n +row 1"),
        ({"fold": [0, 1]}, "one fold for each group"),
        ({"score": [0.5, np.inf]}, "finite"),
        ({"score": [0.5, np.nan]}, "column score"),
        ({"text": "Private words."}, "text"),
        (
            {"item": ["a", "a"], "model": ["m", "n"], "label": ["agree", "none"]},
            "one label for each item",
        ),
    ],
)
def test_the_predictions_contract(changes, message):
    validate(schema("agreement"), predictions(), "Predictions")
    with pytest.raises(ThreadlabError, match=message):
        validate(schema("agreement"), predictions(**changes), "Predictions")


def test_each_fold_takes_the_model_that_its_validation_data_prefers():
    candidates = pd.concat(
        [
            predictions(model="svm", fold=[0, 1], validation=[0.7, 0.5]),
            predictions(model="net", fold=[0, 1], validation=[0.9, 0.6], seed=0),
            predictions(model="net", fold=[0, 1], validation=[0.3, 0.6], seed=1),
        ]
    )
    chosen = choose_by_validation(candidates)[["fold", "model", "seed"]].to_numpy().tolist()
    assert chosen == [[0, "svm", 0], [0, "svm", 1], [1, "net", 0], [1, "net", 1]]


@given(st.lists(st.integers(0, 11), max_size=40), st.integers(0, 5))
def test_folds_test_each_row_once_and_share_nothing(extra, seed):
    groups = [str(n) for n in [*range(12), *extra]]
    items = pd.DataFrame({"item": list(map(str, range(len(groups)))), "group": groups})
    items["content"] = items["item"].replace({"1": "0"})
    settings, tested = SplitSettings(folds=3, seed=seed), []
    for _, train, test in cross_validation(items, settings):
        for key in ("group", "content"):
            assert set(items[key][train]).isdisjoint(items[key][test])
        tested += list(test)
    assert sorted(tested) == list(range(len(items)))
    fit, validation = hold_out(items, np.arange(2, len(items)), settings)
    assert set(items["group"][fit]).isdisjoint(items["group"][validation])
    assert min(*fit, *validation) == 2


@pytest.mark.parametrize("key", ["group", "content"])
def test_a_leak_across_a_split_is_refused(key):
    train, test = (pd.DataFrame({"item": [n], "group": n, "content": n}) for n in "ab")
    check_split(train, test)
    with pytest.raises(ThreadlabError, match=f"no {key} is on both sides"):
        check_split(train, test.assign(**{key: "a"}))


def test_overlap_survives_case_accents_and_spacing():
    known = "The café by the old bridge doesn't open until nine on most winter days, sadly."
    copy = "Hm. the cafe by the old bridge doesn ' t open until nine on most"
    texts = [copy, "The café by the old bridge is shut.", "THANKS!", ""]
    assert list(overlaps(texts, [known, "Thanks", "..."])) == [True, False, True, False]
    assert list(overlaps_across([known, known, "Other"], "aab")) == [False] * 3
    assert list(overlaps_across([known, copy, "Other"], "abb")) == [True, True, False]


def test_groups_follow_chains_across_columns():
    first, second, third, apart = linked_groups("abdx", "bccy")
    assert first == second == third != apart


def test_validation_data_is_not_one_huge_group():
    ids = pd.Series(map(str, range(50)))
    items = pd.DataFrame({"item": ids, "content": ids, "group": ids.where(ids.index >= 30, "huge")})
    _, validation = hold_out(items, np.arange(50), SplitSettings(folds=3, seed=0))
    assert items["group"][validation].nunique() == 10
