"""torch's recurrent layers, over packed sequences, for one seed or for a group of them.

On a CPU, torch's own either compute the padding too or are slower still, and they take one set of
weights. These step through time with the longest sequences first, so that each step has only those
that are still going. `layers` explains groups and packing.
"""

import numpy as np
import torch
from torch import Tensor, nn

from threadlab.learning.layers import Sequences


def _by_time(lengths: np.ndarray, device: torch.device) -> tuple[Tensor, list[int]]:
    """Return the rows in the order of the steps, forwards and backwards, and each step's size."""
    longest_first = np.argsort(-lengths, kind="stable")
    ends, sizes = lengths.cumsum()[longest_first], lengths[longest_first]
    time = np.arange(sizes[0])[:, None]
    going = time < sizes
    orders = np.stack([(ends - sizes + time)[going], (ends - 1 - time)[going]])
    return torch.from_numpy(orders).to(device), going.sum(1).tolist()


class GRU(nn.GRU):
    """A GRU of one layer. The seeds of a group must have sequences of the same lengths."""

    def forward(self, inputs: Tensor, sequences: Sequences, first: Tensor | None = None) -> Tensor:  # type: ignore[override]
        """Return the state after each row of `inputs`. Each sequence starts from `first`, or 0."""
        width = self.hidden_size
        from_input, from_state, input_bias, state_bias = (
            getattr(self, f"{name}_l0") for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        from_input, from_state = (w.view(-1, *w.shape[-2:]).mT for w in (from_input, from_state))
        input_bias, state_bias = (bias.view(-1, 1, 3 * width) for bias in (input_bias, state_bias))
        seeds = len(from_input)
        lengths = sequences.sizes[: len(sequences.sizes) // seeds]
        (order, _), steps = _by_time(lengths, inputs.device)
        inputs = inputs.view(seeds, len(order), -1).index_select(1, order)
        given = torch.baddbmm(input_bias, inputs, from_input).float()
        state = given.new_zeros(seeds, steps[0], width)
        if first is not None:
            state = first.float().view_as(state)[:, np.argsort(-lengths, kind="stable")]
        states = []
        for step in torch.split(given, steps, 1):
            if (going := step.shape[1]) < state.shape[1]:
                state = state[:, :going]
            own = torch.baddbmm(state_bias, state, from_state).float()
            (gate, new), (own_gate, own_new) = (torch.split(x, 2 * width, -1) for x in (step, own))
            reset, keep = (gate + own_gate).sigmoid().chunk(2, -1)
            states.append(state := torch.addcmul(new, reset, own_new).tanh().lerp(state, keep))
        return torch.cat(states, 1).index_select(1, order.argsort()).view(-1, width)


class BiLSTM(nn.LSTM):
    """A bidirectional LSTM of one layer. A group's seeds must have sequences of equal lengths."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__(inputs, width, bidirectional=True)

    def _both(self, name: str) -> Tensor:
        """Return a parameter with a first dimension for each seed's two directions."""
        pair = [getattr(self, f"{name}_l0{suffix}") for suffix in ("", "_reverse")]
        rank = 2 if name.startswith("weight") else 1
        return torch.stack(pair, -1 - rank).view(-1, *pair[0].shape[-rank:])

    def forward(self, inputs: Tensor, sequences: Sequences) -> Tensor:  # type: ignore[override]
        """Return the states of both directions, side by side, at each row of `inputs`."""
        width, from_state = self.hidden_size, self._both("weight_hh").mT
        seeds, bias = len(from_state) // 2, self._both("bias_ih") + self._both("bias_hh")
        orders, steps = _by_time(sequences.sizes[: len(sequences.sizes) // seeds], inputs.device)
        rows = orders.shape[1]
        inputs = (
            inputs.view(seeds, rows, -1).index_select(1, orders.ravel()).view(2 * seeds, rows, -1)
        )
        given = torch.baddbmm(bias[:, None], inputs, self._both("weight_ih").mT).float()
        state = cell = given.new_zeros(2 * seeds, steps[0], width)
        states = []
        for step in torch.split(given, steps, 1):
            if (going := step.shape[1]) < state.shape[1]:
                state, cell = state[:, :going], cell[:, :going]
            gates = torch.baddbmm(step, state, from_state).float()
            write, keep, new, show = gates.chunk(4, -1)
            cell = torch.addcmul(keep.sigmoid() * cell, write.sigmoid(), new.tanh())
            states.append(state := show.sigmoid() * cell.tanh())
        back = (orders.argsort(1) + torch.tensor([[0], [rows]], device=orders.device)).T.ravel()
        both = torch.cat(states, 1).view(seeds, 2 * rows, width)
        return both.index_select(1, back).view(-1, 2 * width)
