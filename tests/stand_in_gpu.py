"""A stand-in for a GPU: it computes on the CPU, and refuses what CUDA would refuse."""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CARD = torch.device("cpu", 1)
# These take tensors from both devices, as they do with CUDA.
MAY_MIX = {"copy_", "to", "__set__", "_has_compatible_shallow_copy_type", "_parse_to"}
# These take their indices, or their lengths, from the CPU.
TAKE_INDICES = {"__getitem__", "__setitem__", "_pack_padded_sequence", "_pad_packed_sequence"}


def on_card(tensor):
    return getattr(tensor.untyped_storage(), "on_card", False)


def tensors_in(*values):
    return [value for value in tree_leaves(values) if isinstance(value, Tensor)]


class StandInGpu(TorchFunctionMode):
    """Marks the storage of each tensor that is on `CARD`. `calls` counts the work done there."""

    calls = 0

    def __torch_function__(self, function, types, arguments=(), options=None):
        options, name = options or {}, function.__name__
        if name == "__get__":
            name = function.__self__.__name__
        given = tensors_in(arguments, options)
        there = any(map(on_card, given))
        if there and name in ("device", "is_cpu"):
            return CARD if name == "device" else False
        if there and name in ("numpy", "__array__"):
            raise TypeError("A tensor on the GPU cannot be converted to NumPy.")
        here = [tensor for tensor in given if tensor.dim() and not on_card(tensor)]
        indexing = name in TAKE_INDICES and on_card(given[0])
        if there and here and name not in MAY_MIX and not indexing:
            raise RuntimeError(f"{name} was given tensors on the GPU and on the CPU.")
        self.calls += there
        result = function(*arguments, **options)
        places = [v for v in tree_leaves((arguments, options)) if isinstance(v, torch.device)]
        if name in ("to", "cpu"):
            wanted = CARD in places if places else name == "to" and on_card(given[-1])
            if wanted != on_card(given[0]):
                result = result.clone()
            result.untyped_storage().on_card = wanted
        elif name != "copy_" and (CARD in places if places else there):
            for tensor in tensors_in(result):
                tensor.untyped_storage().on_card = True
        return result
