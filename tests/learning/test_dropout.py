import pytest
import torch

from threadlab.learning.layers import Dropout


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
