"""Checking a run's encoders before any job starts, and fixing their revisions."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from threadlab.core.digests import lines_digest, signature
from threadlab.core.places import SHARED
from threadlab.core.writing import write_whole
from threadlab.encoders.checkpoint import check_settings
from threadlab.encoders.hub import is_commit, locate, on_disk, resolve_revision
from threadlab.encoders.settings import EncoderSettings
from threadlab.errors import ThreadlabError
from threadlab.registry.encoders import SAMPLE_ENCODER, can_tune, encoders_in, revision_file
from threadlab.registry.settings import Settings

KNOWN = (
    ("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
    ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    ("cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"),
)
"""The default encoders. They need no trial, and are fetched only when a job needs them."""
TRIED = SHARED / "tried_encoders"


def prepare_encoders(settings: Settings) -> None:
    """Record a commit for each encoder that lacks one, and stop if an encoder cannot be used.

    Only an encoder that is new to this working folder needs the network, or takes any time.
    """
    study = settings.derailment
    trainable = {
        "derailment.hierarchical.encoder": study.hierarchical.trainable_layers,
        "derailment.concatenation.encoder": study.concatenation.trainable_layers,
    }
    pinned = {}
    for key, encoder in encoders_in(settings):
        try:
            pinned[key] = _prepare(encoder, trainable.get(key, 0))
        except ThreadlabError as error:
            raise ThreadlabError(f"{error} The parameter is {key}.") from error
    if not can_tune(pinned["derailment.hierarchical.encoder"]):
        print(
            f"hierarchical_full_tuned is not run, since {study.hierarchical.encoder.name} can only "
            "be used frozen.",
            file=sys.stderr,
        )


def _prepare(encoder: EncoderSettings, trainable: int) -> EncoderSettings:
    """Check one encoder, and return its settings with a commit as their revision."""
    name = encoder.name
    if Path(name) == SAMPLE_ENCODER or (name, encoder.revision) in KNOWN:
        if folder := on_disk(name, encoder.revision):
            check_settings(encoder, folder, trainable)
        return encoder
    if not Path(name).is_dir() and not is_commit(encoder.revision):
        record = revision_file(name, encoder.revision)
        if not record.exists():
            commit = resolve_revision(name, encoder.revision)
            write_whole(record, f"{commit}\n".encode())
            print(f"The revision of {name} is {commit}, as {record} records.", file=sys.stderr)
        encoder = encoder.model_copy(update={"revision": record.read_text("utf-8").strip()})
    if not on_disk(name, encoder.revision):
        print(f"Fetching {name}.", file=sys.stderr)
    folder = locate(name, encoder.revision)
    check_settings(encoder, folder, trainable)
    stamp = TRIED / lines_digest([encoder.model_dump_json(), signature(folder)])[:16]
    if not stamp.exists():
        print(f"Trying {name} on a sentence.", file=sys.stderr)
        # In a process of its own, so that the launcher does not hold torch for the whole run.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            process.submit(_try, encoder).result()
        write_whole(stamp, b"")
    return encoder


def _try(encoder: EncoderSettings) -> None:
    from threadlab.encoders.frozen import FrozenEncoder

    FrozenEncoder(encoder).embed(["This sentence shows that the encoder runs."])
