"""Rewriting an ONNX graph so that its linear layers compute in 8-bit integers.

Weights are rounded once, with a scale for each output. Activations are rounded as they arrive,
with one scale for the whole text, which a few large values would make too coarse for the rest.
Two cheap steps prevent that, and cut the error of RoBERTa's vectors to about a third:

- The large values of a hidden state lie in the same few channels for every token. Its channels
  are therefore centred and evened out, and the weights and the bias undo that.
- Those of a feed-forward block's wide middle lie in a few tokens, so each token gets a scale.

A wide layer that would still be too coarse stays in fp32, as a few of ModernBERT's do.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx
from onnx import helper, numpy_helper

from threadlab.encoders.runtime import open_session
from threadlab.encoders.tokenizer import Ids

Array = npt.NDArray[Any]

LARGEST_WEIGHT = 64  # With more, the 16-bit sums of a processor without VNNI could overflow.
RUNTIME_OPERATORS = "com.microsoft"
LARGEST_ERROR = 0.13  # Of a wide layer's output, as a share of a typical token's.
TINY = 1e-12


def quantize(model: onnx.ModelProto, examples: Sequence[Ids]) -> None:
    """Quantize `model` in place. The token ids in `examples` show what its activations are like."""
    graph = model.graph
    rewriter = _Rewriter(graph)
    activations = _activations(model, list(rewriter.linear), examples)
    for node in graph.node:
        if not rewriter.is_linear(node):
            if node.output[0] not in rewriter.written:
                rewriter.nodes.append(node)
        elif layers := rewriter.linear.pop(node.input[0], None):
            rewriter.add_linear(layers, activations[node.input[0]])
    read = {name for node in rewriter.nodes for name in node.input}
    for place in reversed(range(len(graph.initializer))):
        if graph.initializer[place].name not in read:
            del graph.initializer[place]
    del graph.node[:]
    graph.node.extend(rewriter.nodes)
    model.opset_import.append(helper.make_opsetid(RUNTIME_OPERATORS, 1))


def _activations(
    model: onnx.ModelProto, names: list[str], examples: Sequence[Ids]
) -> dict[str, Array]:
    """Return the values of the named tensors on the `examples`, with a row per token."""
    outputs = model.graph.output
    before = [output.name for output in outputs]
    outputs.extend(onnx.ValueInfoProto(name=name) for name in names if name not in before)
    session = open_session(model.SerializeToString())
    del outputs[len(before) :]
    runs = [session.run(names, {"ids": ids[None]}) for ids in examples]
    return {
        name: np.concatenate([value.reshape(-1, value.shape[-1]) for value in values])
        for name, values in zip(names, zip(*runs, strict=True), strict=True)
    }


class _Rewriter:
    """Collects the nodes of the quantized graph, in order."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.weights = {tensor.name: tensor for tensor in graph.initializer}
        self.readers: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        self.linear: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        for node in graph.node:
            for name in node.input:
                self.readers[name].append(node)
            if self.is_linear(node):
                self.linear[node.input[0]].append(node)
        self.nodes: list[onnx.NodeProto] = []
        self.written: set[str] = set()

    def is_linear(self, node: onnx.NodeProto) -> bool:
        """Return whether `node` multiplies by a matrix of weights."""
        weight = self.weights.get(node.input[1]) if node.op_type == "MatMul" else None
        return weight is not None and len(weight.dims) == 2

    def add_linear(self, layers: list[onnx.NodeProto], sample: Array) -> None:
        """Add the `layers` that read one tensor, such as query, key and value, as one product."""
        matrices = [numpy_helper.to_array(self.weights[layer.input[1]]) for layer in layers]
        biases, outputs = zip(*map(self._bias, layers), strict=True)
        weight, bias = np.hstack(matrices).astype(float), np.concatenate(biases).astype(float)
        source, mean = layers[0].input[0], sample.mean(0, dtype=float)
        if weight.shape[0] > weight.shape[1]:
            if _error_by_token(sample, weight) > LARGEST_ERROR:
                self.nodes += layers
                return
            result = self._scaled_by_token(source, weight, bias, mean)
        else:
            reach = np.abs(sample - mean).max(0)
            excess = np.sqrt(np.maximum(reach / max(float(np.median(reach)), TINY), 1))
            centred = self._add("Sub", source, mean)
            even = self._add("Mul", centred, 1 / excess)
            integers, steps = _rounded(weight * excess[:, None])
            result = self._product(even, integers, steps, "", bias + _times(mean, weight))
        if len(layers) == 1:
            self.nodes[-1].output[0] = outputs[0]
        else:
            sizes = self._constant(np.array([matrix.shape[1] for matrix in matrices], np.int64))
            self.nodes.append(helper.make_node("Split", [result, sizes], outputs, axis=-1))
        self.written.update(outputs)

    def _scaled_by_token(self, source: str, weight: Array, bias: Array, mean: Array) -> str:
        integers, steps = _rounded(weight)
        last = np.array([-1], np.int64)
        high, low = (self._add(extreme, source, last) for extreme in ("ReduceMax", "ReduceMin"))
        span = self._add("Add", self._add("Sub", high, low), np.array(TINY))
        product = self._product(self._add("Div", source, span), integers, steps)
        # The bias also takes up what rounding the weights does to the mean input.
        bias = bias + _times(mean, weight - integers * steps)
        return self._add("Add", self._add("Mul", product, span), bias)

    def _bias(self, layer: onnx.NodeProto) -> tuple[Array, str]:
        """Return a layer's bias, which may be zero, and the name of its output with that added."""
        output, width = layer.output[0], self.weights[layer.input[1]].dims[1]
        if len(readers := self.readers[output]) == 1 and readers[0].op_type == "Add":
            for name in readers[0].input:
                if name in self.weights and list(self.weights[name].dims) == [width]:
                    return numpy_helper.to_array(self.weights[name]), readers[0].output[0]
        return np.zeros(width), output

    def _product(self, *inputs: str | Array) -> str:
        return self._add("DynamicQuantizeMatMul", *inputs, domain=RUNTIME_OPERATORS)

    def _add(self, operator: str, *inputs: str | Array, domain: str | None = None) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"int8/node_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain))
        return output

    def _constant(self, array: Array) -> str:
        name = f"int8/constant_{len(self.graph.initializer)}"
        stored = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.graph.initializer.append(numpy_helper.from_array(stored, name))
        return name


def _rounded(weight: Array) -> tuple[Array, Array]:
    """Return a matrix as integers, and what one step is worth in each column."""
    steps = np.maximum(np.abs(weight).max(0), TINY) / LARGEST_WEIGHT
    return np.round(weight / steps).astype(np.int8), steps


def _error_by_token(sample: Array, weight: Array) -> float:
    """Return a layer's error on a `sample` of its input, if each token is rounded by itself."""
    integers, steps = _rounded(weight)
    levels = np.ptp(sample, axis=1, keepdims=True) / 255 + TINY
    exact, coarse = sample @ weight, (np.round(sample / levels) * levels) @ (integers * steps)
    typical = np.median(np.linalg.norm(exact, axis=1)) + TINY
    return float(np.linalg.norm(coarse - exact) / len(sample) ** 0.5 / typical)


def _times(vector: Array, matrix: Array) -> Array:
    """Multiply without BLAS, whose rounding depends on the number of threads."""
    return np.asarray((vector[:, None] * matrix).sum(0))
