import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pad_sequence

from threadlab.learning.padding import padded


@given(st.lists(st.integers(1, 9), min_size=1, max_size=8))
def test_values_and_gradients_are_exactly_those_of_torchs_padding(sizes):
    torch.manual_seed(0)
    rows = torch.randn(sum(sizes), 3, requires_grad=True)
    ours, theirs = padded(rows, sizes), pad_sequence(list(rows.split(sizes)), batch_first=True)
    assert torch.equal(ours, theirs)
    weights = torch.randn_like(ours)
    [found], [expected] = (torch.autograd.grad(each, rows, weights) for each in (ours, theirs))
    assert torch.equal(found, expected)
