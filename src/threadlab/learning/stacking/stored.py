"""A stack on disk: arrays in safetensors, with all else as JSON in the header. No pickle."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from threadlab.encoders.settings import EncoderSettings
from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.alarms import Alarms
from threadlab.learning.stacking.combiner import Combiner
from threadlab.learning.stacking.member import Member
from threadlab.learning.stacking.stack import Stack

FORMAT = 3
"""Format 2 added the encoder's precision. Format 3 reads whole texts, and has a checksum."""
READABLE = (1, 2, FORMAT)

Arrays = Mapping[str, Any]


class Head(NamedTuple):
    """An exported model: all that is needed to apply it, except the encoder's weights."""

    study: str
    corpus: str
    """The data sets that it learned from."""
    encoder: EncoderSettings
    stack: Stack
    threshold: float | None
    tone: Mapping[str, Member] = {}
    """For a forecaster, the members that make its block `tone`."""
    alarms: Alarms | None = None
    """For a forecaster, its rule for alarms. Without one, only `threshold` decides."""
    in_pieces: bool = True
    """Whether it encodes a text in pieces. Before format 3, the encoder read only the start."""


def _arrays(parts: Mapping[str, Any]) -> Arrays:
    return {
        f"{name}:{key}": np.ascontiguousarray(array)
        for name, part in parts.items()
        for key, array in zip(part._fields, part, strict=True)
    }


def _part(kind: Any, name: str, arrays: Arrays) -> Any:
    return kind._make(arrays[f"{name}:{key}"] for key in kind._fields)


def _checksum(arrays: Arrays, facts: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def store_members(members: Mapping[str, Member], path: Path) -> None:
    """Write some members to a file of their own."""
    path.write_bytes(save(dict(_arrays(members))))


def restore_members(path: Path) -> dict[str, Member]:
    """Read what `store_members` wrote, in the order of the members' names."""
    arrays = load_file(path)
    names = sorted({key.rpartition(":")[0] for key in arrays})
    return {name: _part(Member, name, arrays) for name in names}


def as_bytes(head: Head) -> bytes:
    """Return the contents of an exported model's file."""
    parts = {"combiner": head.stack.combiner, **head.stack.members, **head.tone}
    arrays = _arrays(parts | ({"alarms": head.alarms} if head.alarms else {}))
    facts = {
        "format": FORMAT,
        "study": head.study,
        "corpus": head.corpus,
        "encoder": head.encoder.model_dump(),
        "inputs": head.stack.inputs,
        "members": list(head.stack.members),
        "tone": list(head.tone),
        "threshold": head.threshold,
        "in_pieces": head.in_pieces,
    }
    header = json.dumps(facts | {"checksum": _checksum(arrays, facts)})
    return save(dict(arrays), {"threadlab_head": header})


def store(head: Head, path: Path) -> None:
    """Write an exported model to `path`, in the form that `restore` reads."""
    path.write_bytes(as_bytes(head))


def storing(
    study: str, corpus: str, encoder: EncoderSettings, stack: Stack, **more: Any
) -> Callable[[Path, float | None], None]:
    """Return a function for `Scorer.store`, which saves `stack` with `more` fields of a `Head`."""
    return lambda path, threshold: store(
        Head(study, corpus, encoder, stack, threshold, **more), path
    )


def _migrated(facts: dict[str, Any]) -> dict[str, Any]:
    """Return the facts of a file in format 1 or 2 as format 3 gives them."""
    position = ["position"] if facts["study"] == "derailment" else []  # Forecasters read it then.
    return facts | {"inputs": facts["inputs"] + position, "tone": [], "in_pieces": False}


def _is_sound(head: Head, arrays: Arrays) -> bool:
    """Whether every number is finite, and each member's columns rise, as zeros would not."""
    finite = all(np.isfinite(array).all() for array in [*arrays.values(), head.threshold or 0])
    return finite and all((np.diff(m.columns) > 0).all() for m in head.stack.members.values())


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
        arrays = load_file(path)
        if facts["format"] < FORMAT and "checksum" not in facts:
            facts = _migrated(facts)
        elif facts.pop("checksum") != _checksum(arrays, facts):
            raise ThreadlabError(f"{path} is damaged: its contents do not match its checksum.")
        members, tone = (
            {name: _part(Member, name, arrays) for name in facts[key]}
            for key in ("members", "tone")
        )
        head = Head(
            facts["study"],
            facts["corpus"],
            EncoderSettings(**facts["encoder"]).as_stored(),
            Stack(facts["inputs"], members, _part(Combiner, "combiner", arrays)),
            facts["threshold"],
            tone,
            _part(Alarms, "alarms", arrays) if "alarms:shares" in arrays else None,
            facts["in_pieces"],
        )
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ThreadlabError(f"{path} is damaged, or is not an exported model.") from error
    if not _is_sound(head, arrays):
        raise ThreadlabError(f"{path} is damaged: some of its weights are missing or not numbers.")
    return head
