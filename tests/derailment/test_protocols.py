import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from threadlab.core.calls import Call
from threadlab.corpora.catalogue import DATASETS
from threadlab.derailment import items, unlabelled
from threadlab.derailment.cues import STRATEGIES, politeness
from threadlab.derailment.cuts import respace
from threadlab.derailment.early_warning import by_comments_seen, timing
from threadlab.derailment.models.baselines import bag_of_words
from threadlab.derailment.protocol import Derailment, separation
from threadlab.derailment.settings import Regression
from threadlab.errors import ThreadlabError
from threadlab.learning.model import Scorer


@pytest.mark.parametrize("name", [name for name, d in DATASETS.items() if d.study == "derailment"])
def test_fitting_validation_and_test_share_no_group_or_text(sample, name):
    protocol, tested = sample.protocol(name), []
    table = protocol.items
    for fold in protocol.folds():
        for key in ("group", "content"):
            values = [set(table[key][rows]) for rows in (fold.fit, fold.validation, fold.test)]
            assert all(values)
            assert len(set.union(*values)) == sum(map(len, values))
        tested += list(fold.test)
    assert sorted(tested) == list(np.flatnonzero(table["part"].isin(["test", "folds"])))


def test_wiki_validation_trains_on_respaced_comments_of_the_train_split(sample):
    train = sample.protocol("wiki_validation").items.query("part == 'train'").set_index("item")
    thinned = sample.protocol("wiki_thinned").items.set_index("item").loc[train.index]
    assert set(thinned["part"]) == {"train"}
    assert [list(texts) for texts in train["texts"]] == [
        list(map(respace, texts[1:])) for texts in thinned["texts"]
    ]
    assert respace("Don't (ever) read WIKI_LINK, Zoë!") == "don't ( ever ) read wiki _ link, zoe!"


def test_copies_of_tested_text_are_kept_out_of_training_and_pretraining(
    tables, sample, params, tmp_path
):
    copy = shutil.copytree(tables("cga_validation"), tmp_path / "copy")
    known = sample.protocol("wiki_validation").items.query("part == 'train'").iloc[0]
    trees = pd.read_parquet(tables("wiki_trees") / "utterances.parquet")
    utterances = pd.read_parquet(copy / "utterances.parquet")
    utterances.loc[[0, 1], "text"] = [known["texts"][0], trees["text"][1].upper()]
    utterances.to_parquet(copy / "utterances.parquet")
    cut = items.make([tables("cga_wiki_thinned"), copy], Call(DATASETS["wiki_validation"].cut))
    assert known["item"] not in set(cut["item"])
    settings = params.derailment.threads.model_copy(update={"iac": 0})
    kept = set(unlabelled.make(tables("wiki_trees"), tables("iac"), [copy], settings, 0)["item"])
    assert trees["conversation_id"][1] not in kept
    assert len(kept) > trees["conversation_id"].nunique() / 2


@pytest.mark.parametrize("name", ["wiki_thinned", "wiki_validation"])
def test_no_label_bears_on_its_own_threshold(sample, name):
    protocol = sample.protocol(name)
    table, [fold] = protocol.items, protocol.folds()
    scores = np.random.default_rng(0).random(len(table)) + table["derails"].to_numpy() / 2
    scorer = Scorer(lambda rows: [np.array([scores[n], 0]) for n in rows])
    before = protocol.decide(fold, scorer, fold.test).rows
    assert before["prediction"].eq("derails").equals(before["score"] > before["threshold"])
    flipped = before.index[before["fold"] == 0]
    table.loc[flipped, "derails"] = ~table["derails"][flipped]
    changed = protocol.decide(fold, scorer, fold.test).rows["threshold"] != before["threshold"]
    assert not changed[flipped].any()
    assert changed.any() == (name == "wiki_validation")


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=20))
def test_separation_is_the_auroc_of_the_peaks(scored):
    derails, highest = map(np.array, zip((True, 3), (False, 2), *scored, strict=True))
    found = separation([np.array([-1, peak, -2]) for peak in highest], derails)
    assert found == pytest.approx(roc_auc_score(derails, highest))


def test_the_bag_of_words_learns_true_labels_and_not_shuffled_ones(sample, params):
    protocol, reached = sample.protocol("cmv_validation"), []
    table = protocol.items
    how = Regression(regularisation=params.derailment.baselines.regularisation, on_prefixes=False)
    for derails in (table["derails"], np.random.default_rng(0).permutation(table["derails"])):
        protocol.items = table.assign(derails=derails)
        rows = pd.concat(
            protocol.decide(fold, bag_of_words(protocol.items, fold, 0, how), fold.test).rows
            for fold in protocol.folds()
        )
        reached.append((rows["label"] == rows["prediction"]).mean())
    assert reached[0] > 0.65 > reached[1]


def test_politeness_cues():
    used = {
        name
        for name, on in zip(
            STRATEGIES, politeness("Thanks. Could you please look? Why not."), strict=True
        )
        if on
    }
    assert used == {"gratitude", "counterfactual", "second_person", "please", "direct_question"}


WARNED = pd.DataFrame(
    [
        ("derails", [0.1, 0.9, 0.2, 0.9], True, 3),
        ("derails", [0.1, 0.1, 0.1, 0.1, 0.9, 0.1], False, 6),
        ("derails", [0.1], False, 1),
        ("civil", [0.9, 0.1], False, 2),
        ("civil", [0.9, 0.3, 0.2], False, 3),
        ("civil", [0.9], False, 1),
    ],
    columns=["label", "prefixes", "titled", "comments"],
).assign(experiment="main", train="t", test="t", model="m", seed=0, group="g", threshold=0.5)


def test_early_warning_measures():
    assert timing(WARNED).groupby("metric")["value"].mean().to_dict() == pytest.approx(
        {
            "comments_seen": (1 + 5) / 2,
            "comments_left": (2 + 1) / 2,
            "early_warnings": 1 / 2,
            "short_anyway": 2 / 3,
            "recovery": (2 - 1) / 6,
            "recall_earlier": 2 / 3,
            **{f"distance_{n}": 1 / 2 if n in (2, 3) else 0 for n in range(1, 6)},
        }
    )


def test_comments_seen_follow_one_set_of_conversations():
    scores = by_comments_seen(WARNED, 3).groupby("experiment")["score"].agg(list).to_dict()
    last = [0.9, 0.1, 0.2]
    assert scores == {
        "seen_1": [0.9, 0.1, 0.9],
        "seen_2": [0.2, 0.1, 0.3],
        "seen_3": last,
        "seen_most": last,
    }


def test_an_outcome_too_rare_to_validate_on_is_refused(params, tmp_path):
    names = list(map(str, range(100)))
    table = pd.DataFrame({"item": names, "group": names, "content": names, "part": "folds"})
    table.assign(derails=table.index < 2).to_parquet(tmp_path / "items")
    with pytest.raises(ThreadlabError, match="only one outcome"):
        list(Derailment("d", tmp_path / "items", params.splits).folds())
