import shutil

import numpy as np
import pandas as pd
import pytest

from threadlab.derailment import baselines
from threadlab.derailment.items import gather_threads, prepare
from threadlab.derailment.cues import STRATEGIES, politeness
from threadlab.derailment.early_warning import by_comments_seen, timing
from threadlab.derailment.plan import CORPORA
from threadlab.derailment.protocol import folds, raise_alarms
from threadlab.derailment.respacing import respace
from threadlab.errors import ThreadlabError


@pytest.mark.parametrize("test", CORPORA)
def test_fitting_validation_and_test_share_no_group_or_text(conversations, params, test):
    table, tested = conversations(test), []
    for _, *parts in folds(table, params.splits):
        for key in ("group", "content"):
            values = [set(table[key][rows]) for rows in parts]
            assert all(values)
            assert len(set.union(*values)) == sum(map(len, values))
        tested += list(parts[2])
    assert sorted(tested) == list(np.flatnonzero(table["part"].isin(["test", "folds"])))


def test_wiki_validation_trains_on_respaced_comments_of_the_train_split(conversations, tables):
    train = conversations("wiki_validation").query("part == 'train'").set_index("item")
    thinned = conversations("wiki_thinned").set_index("item").loc[train.index]
    assert set(thinned["part"]) == {"train"}
    assert [list(own) for own in train["texts"]] == [
        list(map(respace, own[1:])) for own in thinned["texts"]
    ]
    assert respace("Don't (ever) read WIKI_LINK, Zoë!") == "don't ( ever ) read wiki _ link, zoe!"


def test_copies_of_tested_text_are_kept_out_of_training_and_pretraining(
    tables, conversations, params, tmp_path
):
    copy = shutil.copytree(tables("cga_validation"), tmp_path / "copy")
    known = conversations("wiki_validation").query("part == 'train'").iloc[0]
    trees = pd.read_parquet(tables("wiki_trees") / "utterances.parquet")
    utterances = pd.read_parquet(copy / "utterances.parquet")
    utterances.loc[[0, 1], "text"] = [known["texts"][0], trees["text"][1].upper()]
    utterances.to_parquet(copy / "utterances.parquet")
    prepare("wiki_validation", [tables("cga_wiki_thinned"), copy], tmp_path / "own")
    assert known["item"] not in set(pd.read_parquet(tmp_path / "own")["item"])
    settings = params.derailment.threads.model_copy(update={"iac": 0})
    gather_threads(tables("wiki_trees"), tables("iac"), [copy], settings, 0, tmp_path / "own")
    kept = set(pd.read_parquet(tmp_path / "own")["item"])
    assert trees["conversation_id"][1] not in kept
    assert len(kept) > trees["conversation_id"].nunique() / 2


@pytest.mark.parametrize("test", ["wiki_thinned", "wiki_validation"])
def test_no_label_bears_on_its_own_threshold(conversations, params, test):
    table = conversations(test)
    [fold] = folds(table, params.splits)
    scores = np.random.default_rng(0).random(len(table)) + table["derails"].to_numpy() / 2

    def alarms(table):
        return raise_alarms(
            test, table, fold, lambda rows: [np.array([scores[n], 0]) for n in rows], params.splits
        )[0]

    before = alarms(table)
    assert before["prediction"].eq("derails").equals(before["score"] > before["threshold"])
    own = before.index[before["fold"] == 0]
    table.loc[own, "derails"] = ~table["derails"][own]
    changed = alarms(table)["threshold"] != before["threshold"]
    assert not changed[own].any()
    assert changed.any() == (test == "wiki_validation")


@pytest.mark.parametrize("model", baselines.MODELS.values())
@pytest.mark.parametrize("test", ["cga_cmv", "wiki_thinned"])
def test_a_baseline_scores_a_prefix_without_its_future(conversations, params, model, test):
    table = conversations(test)
    [fold] = folds(table, params.splits)

    def scores(table):
        return model(baselines.Prefixes(table, params.derailment.baselines), fold)(fold.test)

    whole = scores(table)
    for kept in (1, 2):
        cut = [
            own[:kept] if part == "test" else own
            for own, part in zip(table["texts"], table["part"], strict=True)
        ]
        for full, short in zip(whole, scores(table.assign(texts=cut)), strict=True):
            np.testing.assert_allclose(full[:kept], short)


def test_the_bag_of_words_learns_true_labels_and_not_shuffled_ones(conversations, params):
    table, reached = conversations("cmv_validation"), []
    for derails in (table["derails"], np.random.default_rng(0).permutation(table["derails"])):
        own = table.assign(derails=derails)
        data = baselines.Prefixes(own, params.derailment.baselines)
        rows = pd.concat(
            raise_alarms(
                "cmv_validation", own, fold, baselines.bag_of_words(data, fold), params.splits
            )[0]
            for fold in folds(own, params.splits)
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


def test_an_outcome_too_rare_to_validate_on_is_refused(params):
    names = list(map(str, range(100)))
    table = pd.DataFrame({"item": names, "group": names, "content": names, "part": "folds"})
    with pytest.raises(ThreadlabError, match="only one outcome"):
        list(folds(table.assign(derails=table.index < 2), params.splits))
