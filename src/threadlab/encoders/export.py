"""Tracing a transformers model into an ONNX graph, and quantizing that."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch

from threadlab.encoders.pretrained import HiddenStates, load
from threadlab.encoders.quantization import quantize
from threadlab.encoders.runtime import open_session
from threadlab.encoders.settings import EncoderSettings
from threadlab.encoders.tokenizer import Ids, Tokenizer
from threadlab.errors import ThreadlabError

# Quantization measures activations on these. They come from no corpus, so no test text can leak.
EXAMPLES = (
    "I see what you mean, but the figures in the second table don't support that. Could you say "
    "where they came from?",
    "No! That's wrong, and you know it.",
    "The council met on 4 March to discuss the new bridge. Most residents were in favour, although "
    "several worried about the cost and the noise. A vote is expected next year.",
    "Thanks, I agree. I'll fix the article tomorrow :)",
)
EXAMPLE_TOKENS = 64
LONG_TOKENS = 300  # Longer than a local attention window, so that the trace includes its mask.
TOLERANCE = 1e-3  # Of the traced graph against torch, relative to the size of the states.
# The int8 graph is compared with the model on these, which took no part in its calibration.
CHECKS = (
    "Nobody asked for your opinion, so stop changing the page.",
    "Could we move the meeting to Friday? I am away until Thursday night.",
    "Prices rose by 3% last year, while wages stayed flat. That is why people feel poorer.",
    "Good point. I had not thought of it that way.",
    "If the law were enforced as it is written, would we need another one? I doubt it, and the "
    "courts seem to doubt it too.",
    "The battery lasts two days, but the screen is hard to read in sunlight.",
)
LARGEST_ERROR = 0.4  # As a share of the exact vectors' spread. Our encoders have about 0.1.


def export(settings: EncoderSettings, folder: Path) -> tuple[str, bytes]:
    """Return the tokenizer's JSON and the int8 graph of the model in `folder`.

    The graph takes the `ids` of one text. Its outputs are those of `HiddenStates`, in order.
    It is the same for any `max_tokens`.
    """
    definition, model = load(settings, folder, attn_implementation="eager")
    tokenize = Tokenizer(definition, EXAMPLE_TOKENS)
    examples = list(map(tokenize, EXAMPLES))
    # RoBERTa has two positions that no token takes.
    places = getattr(model.config, "max_position_embeddings", 0) - 2
    tokens = min(LONG_TOKENS, places) if places > 0 else LONG_TOKENS
    long = Tokenizer(definition, tokens)(" ".join(EXAMPLES * 4))
    try:
        graph = _traced(network := HiddenStates(model), long, examples[1])
        quantize(graph, examples)
        content = graph.SerializeToString()
        _check_int8(content, network, list(map(tokenize, CHECKS)))
        return definition, content
    except Exception as error:  # torch, protobuf and ONNX Runtime have no error type in common.
        reason = str(error).strip().partition("\n")[0]
        raise ThreadlabError(
            f"Cannot run {settings.name} in int8 ({type(error).__name__}: {reason}). "
            "Set that encoder's `precision` to fp32."
        ) from error


@torch.no_grad()
def _check_int8(graph: bytes, network: HiddenStates, texts: list[Ids]) -> None:
    """Refuse a quantized `graph` whose vectors for `texts` are far from those of `network`."""
    session = open_session(graph)
    found = np.array([session.run(None, {"ids": ids[None]})[0][0].mean(0) for ids in texts])
    exact = np.array([network(torch.from_numpy(ids[None]))[0][0].numpy().mean(0) for ids in texts])
    error = np.linalg.norm(found - exact) / np.linalg.norm(exact - exact.mean(0))
    if not error <= LARGEST_ERROR:
        raise ValueError(
            f"rounding moves its vectors by {error:.0%} of their spread, and at most "
            f"{LARGEST_ERROR:.0%} is allowed"
        )


@torch.no_grad()
def _traced(network: HiddenStates, ids: Ids, other: Ids) -> onnx.ModelProto:
    """Trace `network` on `ids`, and check the graph on an `other` text of another length."""
    file = io.BytesIO()
    outputs = [f"below_top_{number}" for number in range(network.count)]
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.from_numpy(ids[None]),),
            file,  # type: ignore[arg-type]
            input_names=["ids"],
            output_names=outputs,
            dynamic_axes={name: {1: "tokens"} for name in ("ids", *outputs)},
            opset_version=20,
            dynamo=False,
        )
    found = open_session(file.getvalue()).run(outputs[:1], {"ids": other[None]})[0]
    expected = network(torch.from_numpy(other[None]))[0].numpy()
    if not np.linalg.norm(found - expected) <= TOLERANCE * np.linalg.norm(expected):
        raise ValueError("the exported graph and the model disagree")
    return onnx.load_from_string(file.getvalue())
