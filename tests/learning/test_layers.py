"""Our layers against torch's, and a group of seeds against each seed alone."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from threadlab.learning import training
from threadlab.learning.layers import CausalLayer, Dropout, Linear, Sequences
from threadlab.learning.recurrent import GRU, BiLSTM

SIZES = st.lists(st.integers(1, 6), min_size=1, max_size=5)
CPU = torch.device("cpu")


def causal(layer, rows):
    later = nn.Transformer.generate_square_subsequent_mask(len(rows))
    return layer(rows[None], later)[0]


LAYERS = {
    "gru": (lambda: GRU(4, 3), lambda: nn.GRU(4, 3), lambda layer, rows: layer(rows)[0]),
    "bilstm": (
        lambda: BiLSTM(4, 3),
        lambda: nn.LSTM(4, 3, bidirectional=True),
        lambda layer, rows: layer(rows)[0],
    ),
    "transformer": (
        lambda: CausalLayer(4, 2, 0),
        lambda: nn.TransformerEncoderLayer(4, 2, 8, 0, batch_first=True, norm_first=True),
        causal,
    ),
}


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize(("ours", "torchs", "call"), LAYERS.values(), ids=LAYERS)
@given(sizes=SIZES)
def test_a_layer_gives_torchs_values_and_gradients(ours, torchs, call, seeds, sizes):
    torch.manual_seed(0)
    pairs = [(ours(), torchs()) for _ in range(seeds)]
    for layer, reference in pairs:
        for weight in reference.parameters():
            nn.init.normal_(weight, std=0.5)
        layer.load_state_dict(reference.state_dict())
    inputs = torch.randn(seeds, sum(sizes), 4)
    group = training.as_one([layer for layer, _ in pairs])
    found = group(inputs.flatten(0, 1), Sequences(sizes * seeds, CPU))
    expected = torch.cat(
        [
            call(pair[1], rows)
            for pair, own in zip(pairs, inputs, strict=True)
            for rows in own.split(sizes)
        ]
    )
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
    (found.sin().sum() + expected.sin().sum()).backward()
    for pair in pairs:
        gradients = ({name: w.grad for name, w in layer.named_parameters()} for layer in pair)
        torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


@given(SIZES)
def test_a_gru_starts_each_sequence_from_its_own_state(sizes):
    torch.manual_seed(0)
    layer, inputs, first = GRU(4, 3), torch.randn(sum(sizes), 4), torch.randn(len(sizes), 1, 3)
    each = zip(inputs.split(sizes), first, strict=True)
    expected = torch.cat([nn.GRU.forward(layer, rows, state)[0] for rows, state in each])
    torch.testing.assert_close(layer(inputs, Sequences(sizes, CPU), first[:, 0]), expected)


def test_seeds_share_the_order_of_the_sizes_but_each_order_is_as_random_as_any():
    sizes, places = np.array([1, 1, 1, 2, 2, 3]), np.zeros((6, 6))
    for epoch in range(3000):
        first, second = (
            training.epoch_order(sizes, epoch, np.random.default_rng([seed, epoch]))
            for seed in (1, 2)
        )
        assert list(sizes[first]) == list(sizes[second])
        places[first, range(6)] += 1 / 3000
    assert places == pytest.approx(1 / 6, abs=0.03)


def trained(params, seeds, checkpoint=None, dies_at=None):
    """Fit a line with each seed, whose best epoch is its number. Returns weights and epochs."""
    models, epochs, inputs = {}, [], torch.linspace(-1, 1, 24).view(12, 2)
    for seed in seeds:
        torch.manual_seed(seed)
        models[seed] = nn.Sequential(Dropout(0.3), Linear(2, 1))
        models[seed].seed, models[seed].epoch = seed, 0
    done = 0 if dies_at or not checkpoint else 2

    def validate(model):
        model.epoch += 1
        if model.epoch == dies_at:
            raise KeyboardInterrupt
        epochs.append(model.seed)
        return -abs(done + model.epoch - model.seed)

    def loss(network, rows):
        return (network(inputs[rows])[:, 0] - 9 * inputs[rows, 0]).square().mean()

    changes = {"epochs": 9, "patience": 1, "batch_size": 5, "learning_rate": 0.1}
    settings = params.derailment.pretraining.model_copy(update=changes)
    training.train(models, range(12), loss, validate, settings, checkpoint, [1, 2, 2] * 4)
    return {seed: model.state_dict() for seed, model in models.items()}, epochs


def test_each_seed_of_a_group_has_its_own_early_stop_and_result(params):
    group, epochs = trained(params, [1, 3, 5])
    assert [epochs.count(seed) for seed in group] == [2, 4, 6]
    for seed in group:
        torch.testing.assert_close(group[seed], trained(params, [seed])[0][seed])


def test_a_group_resumes_after_one_of_its_seeds_has_stopped(params, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with pytest.raises(KeyboardInterrupt):
        trained(params, [1, 3, 5], tmp_path / "checkpoint", dies_at=3)
    resumed, epochs = trained(params, [1, 3, 5], tmp_path / "checkpoint")
    torch.testing.assert_close(resumed, trained(params, [1, 3, 5])[0], atol=0, rtol=0)
    assert [epochs.count(seed) for seed in resumed] == [0, 2, 4]


@pytest.mark.parametrize("rate", [0, 0.1, 0.5, 0.9])
def test_dropout_drops_its_share_independently_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    values = torch.ones(50_001, 3, requires_grad=True)
    dropped = Dropout(rate)(values)
    zero = (dropped == 0).flatten().float()
    assert zero.mean().item() == pytest.approx(rate, abs=0.005)
    assert (zero[1:] * zero[:-1]).mean().item() == pytest.approx(rate**2, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.03)
    dropped.sum().backward()
    assert torch.equal(values.grad, dropped)
    assert Dropout(rate).eval()(values) is values
