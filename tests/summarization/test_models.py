import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import roc_auc_score

from threadlab.registry.summarization import ablations
from threadlab.summarization import items
from threadlab.summarization.experiments.extracts import Judge
from threadlab.summarization.experiments.sentiment import among_like_lengths
from threadlab.summarization.models.network import SentenceNetwork
from threadlab.summarization.models.neural import chances, train_network
from threadlab.summarization.models.svm import tune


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
    model = train_network(sentences, labels, rows, rows, convolution, settings, 0)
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


def test_a_score_that_only_follows_length_is_at_chance_among_like_lengths():
    random = np.random.default_rng(0)
    lengths = pd.Series(np.arange(20_000) % 5)
    important = random.random(len(lengths)) < lengths / 5
    positive = random.random(len(lengths)) * (random.random(len(lengths)) < lengths / 5)
    assert roc_auc_score(important, positive) > 0.6
    adjusted = among_like_lengths(pd.Series(positive), lengths, 0)
    assert roc_auc_score(important, adjusted) == pytest.approx(0.5, abs=0.01)
