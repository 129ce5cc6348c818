"""What an encoder's folder says about it, read without torch or transformers."""

import json
from pathlib import Path
from typing import Any

from threadlab.core.digests import content_digest, lines_digest
from threadlab.encoders.settings import EncoderSettings
from threadlab.errors import ThreadlabError

LAYERED = ("bert", "roberta", "xlm-roberta", "camembert")
"""The architectures that can be cut short, and whose layers can be trained."""

FILES = ("*.json", "*.txt", "*.model", "model*.safetensors")
"""The files of a model that are read. None of them is a pickle."""


def damaged(name: str, folder: Path, error: Exception) -> ThreadlabError:
    """Return the error for a folder that cannot be loaded."""
    return ThreadlabError(
        f"Cannot load the encoder {name}: a file in {folder} is missing or damaged "
        f"({type(error).__name__}). If it came from the hub, delete that folder."
    )


def read_config(name: str, folder: Path) -> dict[str, Any]:
    """Return the model's `config.json`."""
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise damaged(name, folder, error) from error


def files_digest(folder: Path) -> str:
    """Return a digest of the model's weights, configuration and vocabulary."""
    files = sorted(file for pattern in FILES for file in folder.glob(pattern))
    return lines_digest(f"{file.name} {content_digest(file)}" for file in files)


def _token_limit(name: str, folder: Path, config: dict[str, Any]) -> float:
    places: float = config.get("max_position_embeddings") or float("inf")
    if config.get("model_type") in ("roberta", "xlm-roberta", "camembert", "mpnet"):
        places -= config.get("pad_token_id", 1) + 1  # These count from after their padding id.
    file = folder / "tokenizer_config.json"
    try:
        stated = json.loads(file.read_bytes()).get("model_max_length") if file.exists() else None
    except ValueError as error:
        raise damaged(name, folder, error) from error
    return min(places, stated or places)


def check_settings(settings: EncoderSettings, folder: Path, trainable: int = 0) -> None:
    """Stop unless the model in `folder` can be used as `settings` say, with `trainable` layers."""
    name, config = settings.name, read_config(settings.name, folder)
    kind, depth = config.get("model_type"), config.get("num_hidden_layers")
    if config.get("is_encoder_decoder"):
        raise ThreadlabError(f"{name} is a {kind} model, which has a decoder. Name an encoder.")
    if kind in LAYERED and depth:
        used = settings.layers or depth
        if not trainable <= used <= depth:
            raise ThreadlabError(
                f"Cannot use {used} and train {trainable} of the {depth} layers of {name}."
            )
    elif trainable or settings.layers not in (None, depth):
        raise ThreadlabError(
            f"{name} is a {kind} model, which can only be used whole and frozen: set its `layers` "
            f"to null and `trainable_layers` to 0, or name a model of {', '.join(LAYERED)}."
        )
    if settings.max_tokens > (limit := _token_limit(name, folder, config)):
        raise ThreadlabError(f"{name} reads at most {limit} tokens: lower max_tokens.")
