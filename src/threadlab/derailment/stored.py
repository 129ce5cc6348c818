"""Trained weights on disk: safetensors, with their settings and threshold in the header."""

import json
from pathlib import Path
from typing import Any

from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import nn

from threadlab.core.writing import write_whole
from threadlab.encoders.settings import EncoderSettings
from threadlab.errors import ThreadlabError
from threadlab.learning.training import Weights, learned_weights

FORMAT = 1


def store(path: Path, model: nn.Module, **facts: Any) -> None:
    """Save what `model` has learned, and `facts` as JSON."""
    header = {"threadlab": json.dumps({"format": FORMAT, **facts})}
    write_whole(path, save(learned_weights(model), header))


def restore(path: Path) -> tuple[Weights, dict[str, Any]]:
    """Return the weights, by parameter name, and the facts that `store` saved in `path`."""
    with safe_open(path, "pt") as file:
        facts = json.loads((file.metadata() or {}).get("threadlab", "{}"))
    if facts.get("format") != FORMAT:
        raise ThreadlabError(f"{path} is not a model that this version of threadlab can read.")
    if "encoder" in (settings := facts.get("settings", {})):
        settings["encoder"] = EncoderSettings(**settings["encoder"]).as_stored().model_dump()
    return load_file(path), facts
