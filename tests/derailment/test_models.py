import math

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from threadlab.derailment.models.baselines import bag_of_words
from threadlab.derailment.models.craft import Craft
from threadlab.derailment.models.inputs import Inputs
from threadlab.derailment.models.network import Hierarchical
from threadlab.derailment.models.neural import train_forecasters
from threadlab.derailment.models.objective import forecast_loss, prefix_scores
from threadlab.derailment.models.parent_finder import place_features
from threadlab.derailment.models.structure import Trees
from threadlab.derailment.protocol import separation
from threadlab.derailment.settings import Fitting, Regression
from threadlab.learning.model import Fold
from threadlab.learning.training import train

KINDS = ["hierarchical", "concatenation", "tuned", "craft"]
WORDS = "bus lane river school market square ferry park wall tram".split()


def random_texts(count, seed=0):
    random = np.random.default_rng(seed)
    return [
        [" ".join(random.choice(WORDS, random.integers(2, 7))) for _ in range(2 + n % 4)]
        for n in range(count)
    ]


@pytest.fixture
def build(params, tiny):
    """A model of some kind without dropout, and its inputs for some conversations."""

    def built(kind, texts):
        torch.manual_seed(0)
        if kind == "craft":
            model = Craft(
                WORDS,
                params.derailment.craft.network.model_copy(update={"dropout": 0, "width": 16}),
            )
            torch.nn.init.normal_(model.vectors)
            torch.nn.init.normal_(model.head.weight, std=0.3)
            return model, [model.read(own) for own in texts]
        own = params.derailment.hierarchical
        network = own.network.model_copy(
            update={"dropout": 0, "input_dropout": 0, "layers": 0 if kind == "concatenation" else 2}
        )
        settings = own.model_copy(
            update={"encoder": tiny, "trainable_layers": 2, "network": network}
        )
        inputs = Inputs(pd.DataFrame({"texts": texts}), settings, None, kind == "concatenation")
        if kind == "tuned":
            model, conversations = (
                inputs.models(np.arange(len(texts)), {0: None})[0],
                inputs.conversations,
            )
        else:
            with torch.no_grad():
                conversations = [inputs.encoder(states) for states in inputs.conversations]
            model = Hierarchical(inputs.width, network)
            model.standardise(conversations)
        torch.nn.init.normal_(model.heads.weight, std=0.3)
        return model, conversations

    return built


def training(params, epochs):
    changes = {
        "epochs": epochs,
        "patience": epochs,
        "learning_rate": 0.01,
        "encoder_learning_rate": 0.001,
    }
    return params.derailment.hierarchical.training.model_copy(update=changes)


def fitted(params, model, inputs, derails, fit, validation, alpha, epochs):
    """The scoring function of a model that has been trained."""
    fold = Fold(0, "d", fit, fit[:0], params.splits, lambda: (fit, validation))
    settings = Fitting(seeds=1, training=training(params, epochs))
    return train_forecasters({0: model}, inputs, derails, fold, settings, alpha=alpha)[0].score


@pytest.mark.parametrize("kind", KINDS)
def test_one_padded_causal_pass_equals_scoring_each_prefix_alone(build, kind):
    model, inputs = build(kind, random_texts(6))
    for own, together in zip(inputs, prefix_scores(model, inputs), strict=True):
        alone = [prefix_scores(model, [own[: n + 1]])[0][-1] for n in range(len(own))]
        np.testing.assert_allclose(together, alone, atol=1e-5)
        assert len(set(together)) == len(own)


@pytest.mark.parametrize("kind", KINDS)
def test_a_later_comment_changes_no_earlier_score(build, kind):
    opening = ["bus lane", "river school"]
    model, inputs = build(kind, [[*opening, "ferry"], [*opening, "tram wall park " * 9, "market"]])
    first, second = prefix_scores(model, inputs)
    np.testing.assert_allclose(first[:2], second[:2], atol=1e-5)
    assert abs(first[2] - second[2]) > 1e-4


@pytest.mark.parametrize(
    ("kind", "alpha"),
    [
        *((kind, None) for kind in KINDS),
        ("hierarchical", 0.5),
        ("hierarchical", 0.9),
        ("craft", 0),
        ("concatenation", 0),
    ],
)
def test_each_model_can_overfit_a_tiny_set(build, params, kind, alpha):
    model, inputs = build(kind, random_texts(12))
    derails, rows = pd.Series([True, False, False] * 4), np.arange(12)
    scores = fitted(params, model, inputs, derails, rows, rows, alpha, 80)(rows)
    # A model of whole contexts answers for its last prefix only.
    assert (
        separation([own[-1:] for own in scores] if alpha is None else scores, derails.to_numpy())
        == 1
    )


@pytest.mark.parametrize("kind", ["hierarchical", "craft"])
def test_true_labels_are_learned_and_shuffled_ones_give_chance(build, params, kind):
    derails = pd.Series(np.random.default_rng(1).random(500) < 0.5)
    texts = [
        [f"{'bus' if bad else 'tram'} " * 4 + own[0]]
        for own, bad in zip(random_texts(500), derails, strict=True)
    ]
    (fit, validation, test), reached = np.split(np.arange(500), [150, 200]), []
    for labels in (derails, derails.sample(frac=1, random_state=0, ignore_index=True)):
        model, inputs = build(kind, texts)
        forecast = fitted(params, model, inputs, labels, fit, validation, None, 6)
        reached.append(separation(forecast(test), labels.to_numpy()[test]))
    assert reached[0] > 0.9
    assert reached[1] == pytest.approx(0.5, abs=0.1)


def test_the_two_losses():
    # Every output is 0, so classifying costs log 2. The derailing conversation's prefixes are 2 and
    # 1 comments from the attack. The civil one has no distance, and its second place is padding.
    logits, sizes, derails = torch.zeros(2, 2, 2), torch.tensor([2, 1]), torch.tensor([True, False])
    logits[1, 1], logits[1, 0, 1] = 50, 7
    distance = ((1.5 + 0.5) / 2 + 0) / 2
    for alpha, expected in (
        (None, math.log(2)),
        (0, math.log(2)),
        (0.25, 0.75 * math.log(2) + distance / 4),
    ):
        assert forecast_loss(logits, sizes, derails, alpha).item() == pytest.approx(expected)


def test_the_second_head_learns_the_distance_in_comments(build, params):
    model, inputs = build("hierarchical", random_texts(8))
    sizes, derails = torch.tensor(list(map(len, inputs))), torch.ones(8, dtype=torch.bool)

    def loss(model, rows):
        return forecast_loss(model([inputs[row] for row in rows]), sizes[rows], derails[rows], 0.9)

    every = list(range(8))
    train({0: model}, every, loss, lambda model: -loss(model, every).item(), training(params, 150))
    assert model([inputs[3]])[0, :, 1].tolist() == pytest.approx([5, 4, 3, 2, 1], abs=0.5)


def test_pretraining_finds_parents_that_only_the_text_shows(params):
    # The last utterance repeats the vector of its parent, which is one of the first two.
    torch.manual_seed(0)
    parents = torch.randint(2, (400,)).tolist()
    vectors = [
        torch.cat([own, own[[parent]]])
        for own, parent in zip(torch.randn(400, 3, 8), parents, strict=True)
    ]
    links = [[-1, 0, -1, parent] for parent in parents]
    trees = Trees(vectors, pd.DataFrame({"parents": links, "speakers": [[0, 1, 2, 3]] * 400}))
    reader = Hierarchical(8, params.derailment.hierarchical.network)
    finders = {"structure": trees.finder(reader, 0), "places": trees.finder(None, 0)}
    for finder in finders.values():
        trees.pretrain({0: finder}, np.arange(300), np.arange(300, 340), training(params, 10))
    answers = trees.answers(finders, np.arange(340, 400))
    assert len(answers) == 60
    assert answers["structure"].mean() > 0.85
    assert answers["places"].mean() < 0.7
    assert not answers["previous_comment"].any()


@given(st.data())
def test_no_feature_of_a_place_reads_the_replys_link_or_anything_later(data):
    size = data.draw(st.integers(2, 7))
    reply = data.draw(st.integers(1, size - 1))
    speakers, others = (data.draw(st.tuples(*[st.integers(-1, 2)] * size)) for _ in "ab")
    links, changed = (
        data.draw(st.tuples(*(st.integers(-1, n - 1) for n in range(size)))) for _ in "ab"
    )
    altered = speakers[: reply + 1] + others[reply + 1 :], links[:reply] + changed[reply:]
    assert torch.equal(place_features(speakers, links)[reply], place_features(*altered)[reply])


def test_a_baseline_that_learns_from_prefixes_does_not_alarm_on_a_shared_opening(params):
    # Only its second comment shows that a conversation is civil.
    texts = [["rude bus"] if n % 4 == 0 else ["calm bus", "thanks"] for n in range(80)]
    texts = [["calm bus"] if n % 4 == 1 else own for n, own in enumerate(texts)]
    items = pd.DataFrame({"texts": texts, "derails": np.arange(80) % 4 < 2, "titled": False})
    rows = np.arange(80)
    fold = Fold(0, "d", rows, rows, params.splits, lambda: (rows, rows))
    whole, prefixes = (
        bag_of_words(items, fold, 0, Regression(regularisation=[100], on_prefixes=on)).score([2])
        for on in (False, True)
    )
    assert whole[0][0] > 0.9
    assert prefixes[0][0] == pytest.approx(0.5, abs=0.05)
