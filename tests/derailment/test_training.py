from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from threadlab.derailment.models import craft, hierarchical, neural, structure
from threadlab.derailment.models.inputs import Inputs
from threadlab.derailment.models.objective import prefix_scores
from threadlab.derailment.settings import Recipe
from threadlab.derailment.stored import restore
from threadlab.encoders import encoder
from threadlab.encoders.encoder import Encoder
from threadlab.errors import ThreadlabError
from threadlab.learning import training
from threadlab.learning.loop import Trial, cross_fit

DEVICES = [
    "cpu",
    pytest.param(
        "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
    ),
]


@pytest.fixture(params=DEVICES)
def device(request, monkeypatch):
    if request.param == "cpu":
        monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    return request.param


@pytest.fixture
def recipe(params, tiny):
    """The paper scale's code path: every layer trains, in parts of a batch."""
    settings = params.derailment.hierarchical
    loop = settings.training.model_copy(
        update={"epochs": 3, "patience": 3, "batch_size": 16, "accumulation": 2}
    )
    changes = {"encoder": tiny, "trainable_layers": 2, "training": loop}
    named = {"experiment": "main", "model": "full", "alpha": 0.5, "joined": False}
    return Recipe(**dict(settings) | changes | named)


def run(protocol, recipe, scratch, **start):
    trial = Trial("full", partial(hierarchical.fit, recipe=recipe, **start), seeds=recipe.seeds)
    return cross_fit(protocol, [trial], scratch, stored_seeds=99).decisions


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_every_layer_trains_and_the_saved_model_gives_the_same_alarms(
    sample, recipe, params, tmp_path, device, precision
):
    protocol = sample.protocol("cga_wiki")
    table = protocol.items
    loop = recipe.training.model_copy(update={"precision": precision, "epochs": 1})
    recipe = recipe.model_copy(update={"training": loop, "seeds": 1})
    trees = structure.ParentFinding(
        "d", *sample.make("derailment/cga_wiki/items.parquet"), params.splits
    )
    pretraining = Trial("structure", partial(structure.fit, architecture=recipe, training=loop))
    cross_fit(trees, [pretraining], tmp_path / "structure", stored_seeds=99)
    predictions = run(
        protocol, recipe, tmp_path / "full", pretrained=tmp_path / "structure/models/structure"
    )

    weights, facts = restore(tmp_path / "full/models/full/seed-0-fold-0.safetensors")
    for name, before in Encoder(recipe.encoder).named_parameters():
        if name.endswith("weight"):
            assert not torch.equal(weights[f"encoder.{name}"], before.cpu()), name
    inputs = Inputs(table[table["part"] == "test"], Recipe(**facts["settings"]), None)
    model = inputs.models([], {0: weights}, same_data=True)[0]
    assert model.centre.device.type == device
    scores = [own.max() for own in prefix_scores(model, inputs.conversations)]
    assert scores == pytest.approx(list(predictions["score"]), abs=1e-4)
    assert list(predictions["score"] > facts["threshold"]) == list(
        predictions["prediction"] == "derails"
    )


def test_craft_runs_from_pretraining_to_predictions(sample, params, tmp_path, device):
    protocol, settings, start = (
        sample.protocol("cga_cmv"),
        params.derailment.craft,
        tmp_path / "start",
    )
    [items] = sample.make("derailment/cga_cmv/items.parquet")
    craft.pretrain(items, settings.network, settings.pretraining, params.splits, tmp_path, start)
    trial = Trial(
        "craft", partial(craft.fit, settings=settings, on_prefixes=True, pretrained=start)
    )
    tested = cross_fit(protocol, [trial], tmp_path).decisions
    assert list(tested["item"]) == list(protocol.items.query("part == 'test'")["item"])


def test_a_killed_job_resumes_to_the_same_predictions(sample, recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    protocol = sample.protocol("cga_wiki")
    expected = run(protocol, recipe, tmp_path / "whole")
    epochs, separation = [], neural.separation

    def dying(*arguments):
        epochs.append(1)
        if len(epochs) == 5:  # The second epoch of the second seed.
            raise KeyboardInterrupt
        return separation(*arguments)

    monkeypatch.setattr(neural, "separation", dying)
    with pytest.raises(KeyboardInterrupt):
        run(protocol, recipe, tmp_path / "killed")
    pd.testing.assert_frame_equal(run(protocol, recipe, tmp_path / "killed"), expected)
    assert len(epochs) == 7  # Only the epoch that was cut short is repeated.


def regression(params, scores, **changes):
    """Fit a line, with the validation `scores`; return the weight after each epoch, and at last."""
    torch.manual_seed(0)
    model, seen, scores = torch.nn.Linear(1, 1), [], iter(scores)

    def loss(model, batch):
        inputs = torch.tensor(batch)[:, None]
        return ((model(inputs) - inputs / 10) ** 2).mean() / 100

    def validate(model):
        seen.append(model.weight.item())
        return next(scores)

    settings = params.derailment.pretraining.model_copy(
        update={"epochs": 9, "patience": 2, "batch_size": 5, **changes}
    )
    training.train({0: model}, [float(n) for n in range(-5, 5)], loss, validate, settings)
    return seen, model.weight.item()


def test_training_stops_early_and_keeps_its_best_epoch(params):
    seen, kept = regression(params, [1, 3, 2, 2, 9], patience=2)
    assert len(set(seen)) == 4
    assert kept == seen[1]


def test_accumulation_changes_no_step(params):
    assert regression(params, range(9), accumulation=3)[0] == pytest.approx(
        regression(params, range(9))[0], abs=1e-6
    )


@given(st.integers(1, 5000))
def test_the_schedule_rises_to_the_full_rate_in_a_tenth_of_the_steps_and_then_falls(steps):
    shares = np.array([training.warm_up_and_decay(step, steps) for step in range(steps)])
    peak = shares.argmax()
    assert shares[peak] == 1
    assert steps / 10 - 1 <= peak <= steps / 10
    assert (np.sign(np.diff(shares)) == np.where(np.arange(steps - 1) < peak, 1, -1)).all()
    assert 0 < shares[-1] <= 2 / steps


@pytest.mark.parametrize("part", ["encoder", "head"])
def test_only_fine_tuning_follows_the_schedule(params, part):
    model, weights = torch.nn.ModuleDict({part: torch.nn.Linear(1, 1, bias=False)}), []

    def loss(model, batch):  # With a constant gradient, AdamW's step is its learning rate.
        weights.append(model[part].weight.item())
        return model[part].weight.sum()

    rates = {"learning_rate": 0.1, "encoder_learning_rate": 0.1, "weight_decay": 0}
    settings = params.derailment.pretraining.model_copy(
        update={"epochs": 2, "batch_size": 1, **rates}
    )
    training.train({0: model}, range(10), loss, lambda _: len(weights), settings)
    shares = [0.5, *np.arange(19, 1, -1) / 19] if part == "encoder" else [1] * 19
    assert -np.diff(weights) == pytest.approx(0.1 * np.array(shares), abs=1e-5)


def test_recomputed_activations_give_the_same_gradients_and_are_not_kept(tiny, device, monkeypatch):
    model = Encoder(tiny, trainable=2).train()
    states = model.states(["the skate park " * size for size in range(1, 30)])

    def backward():
        kept = []
        torch.manual_seed(0)
        with torch.autograd.graph.saved_tensors_hooks(lambda t: kept.append(t) or t, lambda t: t):
            loss = model(states)[:, 0].square().sum()
        return sum(map(torch.numel, kept)), torch.autograd.grad(loss, list(model.parameters()))

    all_kept, expected = backward()
    monkeypatch.setattr(encoder, "MOST_STATES_KEPT", 1000)
    few_kept, found = backward()
    assert few_kept < all_kept / 100
    torch.testing.assert_close(found, expected)


def test_weights_that_do_not_fit_are_refused_but_an_encoder_may_keep_its_own():
    model = torch.nn.ModuleDict({name: torch.nn.Linear(1, 1) for name in ("encoder", "head")})
    head = {"head.weight": torch.full((1, 1), 7.0), "head.bias": torch.zeros(1)}
    training.load_learned(model, head)
    assert model["head"].weight == 7
    for weights in ({"head.bias": torch.zeros(1)}, head | {"renamed": torch.zeros(1)}):
        with pytest.raises(RuntimeError, match=r"(Missing|Unexpected) key"):
            training.load_learned(model, weights)


def test_a_foreign_file_is_not_taken_for_a_model(tiny):
    with pytest.raises(ThreadlabError, match="not a model that this version"):
        restore(f"{tiny.name}/model.safetensors")
