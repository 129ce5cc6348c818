import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import f1_score, roc_auc_score

from threadlab.summarization import items
from threadlab.summarization.entries import ablations
from threadlab.summarization.experiments.extracts import Judge, _as_ranks
from threadlab.summarization.models import untrained
from threadlab.summarization.models.network import SentenceNetwork
from threadlab.summarization.models.neural import chances, train_networks
from threadlab.summarization.models.svm import tune
from threadlab.summarization.selection import gold_cut
from threadlab.text.tokens import words


def test_the_svm_learns_and_never_sees_a_test_row(sample, params):
    protocol = sample.protocol("bc3")
    sentences = protocol.items
    noise = np.random.default_rng(0).normal(size=(2, len(sentences)))
    features = pd.DataFrame({"a/cue": sentences["important"] + noise[0] / 4, "b/noise": noise[1]})
    train, test = np.arange(150), np.arange(150, len(sentences))

    def scores(sentences, features):
        return tune(
            sentences, protocol.fold(0, train, test), features, params.summarization.svm
        ).scores

    first = scores(sentences, features)
    assert ((first[test] > 0) == sentences["important"][test]).mean() > 0.9
    sentences.loc[test, "important"] = ~sentences["important"][test]
    features.loc[test] *= 100
    np.testing.assert_array_equal(scores(sentences, features)[train], first[train])


def random_sentences(features):
    torch.manual_seed(0)
    return [(torch.randn(1 + n % 7, 6), torch.randn(features)) for n in range(16)]


@pytest.mark.parametrize("convolution", [False, True])
@pytest.mark.parametrize("features", [0, 3])
def test_each_network_can_overfit(params, convolution, features):
    own = params.summarization.networks
    training = own.training.model_copy(update={"epochs": 60, "patience": 60, "learning_rate": 0.03})
    settings = own.model_copy(update={"training": training, "dropout": 0})
    sentences, rows, labels = (
        random_sentences(features),
        np.arange(16),
        pd.Series([True, False] * 8),
    )
    [model] = train_networks(sentences, labels, rows, rows, convolution, settings, [0])
    assert list(chances(model, sentences, rows) > 0.5) == list(labels)


@pytest.mark.parametrize("convolution", [False, True])
def test_padding_changes_no_score(params, convolution):
    sentences = random_sentences(3)
    model = SentenceNetwork(6, 3, convolution, params.summarization.networks).eval()
    torch.testing.assert_close(model(sentences), torch.cat([model([own]) for own in sentences]))


def test_the_ablation():
    assert ablations(["position", "dialogue_acts"]) == {
        "vectors": ["vectors"],
        "all": ["position", "dialogue_acts"],
        "sentence_only": ["position"],
        "alone_position": ["position"],
        "added_position": ["vectors", "position"],
        "removed_position": ["dialogue_acts"],
        "alone_dialogue_acts": ["dialogue_acts"],
        "added_dialogue_acts": ["vectors", "dialogue_acts"],
        "removed_dialogue_acts": ["position"],
    }


def test_the_gold_extract_covers_its_pyramid_and_one_sentence_has_one_speaker(tables):
    sentences = items.make(tables("argument_dialogues"))
    judge = Judge(tables("argument_dialogues"), sentences)
    assert {
        value for _, metric, value in judge.measure(sentences["important"]) if metric == "pyramid"
    } == {1}
    first = ~sentences["conversation_id"].duplicated()
    for chosen, both in ((first, 0), (first | True, 1)):
        assert {
            value for _, metric, value in judge.measure(chosen) if metric == "both_speakers"
        } == {both}


def test_a_networks_cut_is_chosen_on_its_validation_rows(sample):
    dataset = sample.registry.corpora.datasets["bc3"]
    [model] = (m for m in sample.registry.models(dataset) if m.name == "bilstm")
    protocol = sample.protocol("bc3")
    fold = next(protocol.folds())
    [scorer] = sample.bind(model.fit)(protocol.items, fold, [0])
    threshold = protocol.decide(fold, scorer, fold.test).threshold
    chosen = scorer.score(fold.validation) > threshold
    reached = f1_score(protocol.items["important"][fold.validation], chosen, average="weighted")
    assert threshold != 0.5
    assert scorer.validation == pytest.approx(reached)


def test_lexrank_is_tuned_on_the_training_side(sample):
    protocol = sample.protocol("bc3")
    sentences, fold, thresholds = protocol.items, next(protocol.folds()), [0.02, 0.3, 0.9]
    for threshold in thresholds[:2]:
        # The labels are made to be what LexRank picks at this threshold.
        ranked = untrained.lexrank(sentences, fold, 0, threshold).score(np.arange(len(sentences)))
        labelled = sentences.assign(important=gold_cut(sentences, ranked))
        tuned = untrained.lexrank_tuned(labelled, fold, 0, thresholds)
        assert list(tuned.score(fold.test)) == list(ranked[fold.test])


def test_the_auroc_within_a_conversation_is_scikit_learns(sample):
    [file] = sample.make("summarization/gun_control/measures.parquet")
    found = pd.read_parquet(file).query("model == 'longest' and metric == 'auroc_within'")
    dialogues = sample.protocol("gun_control").items.groupby("conversation_id")
    expected = [roc_auc_score(d["important"], d["text"].map(words).map(len)) for _, d in dialogues]
    assert list(found["value"]) == pytest.approx(expected)


def test_the_resolver_is_measured_against_the_labelled_heads(sample):
    tables, file = sample.make("tables/pronouns", "summarization/resolver.parquet")
    share = (pd.read_parquet(tables / "pronouns.parquet")["heads"] != "").mean()
    found = pd.read_parquet(file).groupby(["model", "metric"])["value"].mean()
    # It gives every `they` the noun before it, which is right where the pronoun has an antecedent.
    assert 0 < share < 1
    assert found["resolver"].to_dict() == {"accuracy": share, "precision": share, "replaced": 1}
    assert found["unresolved", "accuracy"] == pytest.approx(1 - share)


def test_models_that_different_folds_choose_are_put_on_one_scale():
    rows = pd.DataFrame({"seed": 0, "fold": [0, 0, 1, 1], "score": [-3, 0.1, 0.4, 0.9]})
    assert list(_as_ranks(rows)["score"]) == [0.5, 1, 0.5, 1]
