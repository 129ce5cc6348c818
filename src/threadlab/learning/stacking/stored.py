"""A stack on disk: arrays in safetensors, with all else as JSON in the header. No pickle."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.combiner import Combiner
from threadlab.learning.stacking.member import Member
from threadlab.learning.stacking.stack import Stack
from threadlab.text.settings import EncoderSettings

FORMAT = 2
"""Format 2 names the precision that its encoder ran in, which may be int8."""
READABLE = (1, FORMAT)


class Head(NamedTuple):
    """An exported model: all that is needed to apply it, except the encoder's weights."""

    study: str
    corpus: str
    encoder: EncoderSettings
    stack: Stack
    threshold: float | None


def store(head: Head, path: Path) -> None:
    """Write an exported model to `path`, in the form that `restore` reads."""
    parts: dict[str, Combiner | Member] = {"combiner": head.stack.combiner, **head.stack.members}
    arrays = {
        f"{name}:{key}": np.ascontiguousarray(array)
        for name, part in parts.items()
        for key, array in zip(part._fields, part, strict=True)
    }
    facts = {
        "format": FORMAT,
        "study": head.study,
        "corpus": head.corpus,
        "encoder": head.encoder.model_dump(),
        "inputs": head.stack.inputs,
        "members": list(head.stack.members),
        "threshold": head.threshold,
    }
    path.write_bytes(save(arrays, {"threadlab_head": json.dumps(facts)}))


def storing(
    study: str, corpus: str, encoder: EncoderSettings, stack: Stack
) -> Callable[[Path, float | None], None]:
    """Return a function for `Scorer.store`, which saves `stack` to a file with a threshold."""
    return lambda path, threshold: store(Head(study, corpus, encoder, stack, threshold), path)


def restore(path: Path) -> Head:
    """Read an exported model. A damaged file, or one in another format, is a `ThreadlabError`."""
    try:
        with safe_open(path, "np") as file:
            facts = json.loads((file.metadata() or {})["threadlab_head"])
            if facts["format"] not in READABLE:
                raise ThreadlabError(
                    f"{path} is in format {facts['format']}, and this threadlab reads formats "
                    f"up to {FORMAT}: upgrade it."
                )
            members = {
                name: Member._make(file.get_tensor(f"{name}:{key}") for key in Member._fields)
                for name in facts["members"]
            }
            combiner = Combiner._make(file.get_tensor(f"combiner:{k}") for k in Combiner._fields)
        stack = Stack(facts["inputs"], members, combiner)
        encoder = EncoderSettings(**facts["encoder"]).as_stored()
        return Head(facts["study"], facts["corpus"], encoder, stack, facts["threshold"])
    except (SafetensorError, KeyError, ValueError) as error:
        raise ThreadlabError(f"{path} is damaged, or is not an exported model.") from error
