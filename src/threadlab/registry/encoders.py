"""The encoders in a tree of parameters, and what follows from naming another one."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from threadlab.core.places import SHARED
from threadlab.core.section import Section
from threadlab.encoders.checkpoint import LAYERED, read_config
from threadlab.encoders.hub import on_disk
from threadlab.encoders.settings import EncoderSettings

REVISIONS = SHARED / "revisions"
"""A file for each hub model that was named without a commit, with the commit that was found."""
SAMPLE_ENCODER = SHARED / "sample_encoder"

Tree = dict[str, Any]


def encoders_in(section: Section, prefix: str = "") -> Iterator[tuple[str, EncoderSettings]]:
    """Yield the dotted key and the settings of every encoder that `section` names."""
    for name, value in section:
        if isinstance(value, EncoderSettings):
            yield prefix + name, value
        elif isinstance(value, Section):
            yield from encoders_in(value, f"{prefix}{name}.")


def encoder_key(encoder: EncoderSettings) -> str:
    """Return a name for an encoder's files that can stand in a path."""
    return re.sub(r"\W+", "_", f"{encoder.name}_{encoder.revision}")


def encoder_files(encoder: EncoderSettings) -> str:
    """Return the stamp that marks an encoder as fetched, or the folder of the sample's encoder."""
    if Path(encoder.name) == SAMPLE_ENCODER:
        return str(SAMPLE_ENCODER)
    return f"{SHARED}/encoders/{encoder_key(encoder)}"


def _is_encoder(tree: Any) -> bool:
    return isinstance(tree, dict) and {"name", "revision"} <= tree.keys()


def without_inheritance(before: Any, after: Any, changes: Any) -> Any:
    """Return `after`, where an encoder that `changes` renamed has only what they say of it.

    Its revision and its number of layers become null unless `changes` give them. A copy of the old
    revision belongs to the old model, so it is dropped, with a copy of the old number of layers.
    """
    if not all(isinstance(tree, dict) for tree in (before, after, changes)):
        return after
    if not _is_encoder(before):
        return {
            key: without_inheritance(before.get(key), value, changes.get(key))
            for key, value in after.items()
        }
    if after.get("name") == before["name"]:
        return after
    copied = before["revision"] is not None and changes.get("revision") == before["revision"]
    return after | {
        key: None
        for key in ("revision", "layers")
        if key not in changes or (copied and changes[key] == before.get(key))
    }


def can_tune(encoder: EncoderSettings) -> bool:
    """Return False if an encoder is on disk, and its layers cannot be trained singly."""
    folder = on_disk(encoder.name, encoder.revision)
    if folder is None or not (folder / "config.json").exists():
        return True
    return read_config(encoder.name, folder).get("model_type") in LAYERED


def revision_file(name: str, revision: str | None) -> Path:
    """Return the file that records the commit of a model's branch or tag."""
    return REVISIONS / re.sub(r"[^\w.@-]", "--", f"{name}@{revision or 'main'}")


def with_recorded_revisions(tree: Any) -> Any:
    """Return `tree`, with the recorded commit in each encoder that names none."""
    if not isinstance(tree, dict):
        return tree
    if _is_encoder(tree) and (file := revision_file(tree["name"], tree["revision"])).is_file():
        return tree | {"revision": file.read_text(encoding="utf-8").strip()}
    return {key: with_recorded_revisions(value) for key, value in tree.items()}
