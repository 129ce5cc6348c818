"""The run that was asked for: its scale, its name, its settings and its folder."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from threadlab.core.digests import content_digest
from threadlab.core.places import REPORTS, RESULTS, SHARED, local_or_bundled
from threadlab.core.writing import write_whole
from threadlab.corpora.catalogue import CATALOGUE
from threadlab.corpora.entries import Corpus
from threadlab.corpora.fetching.pins import read_origins, read_pins, verify_pulled
from threadlab.errors import ThreadlabError
from threadlab.registry.parameters import SCALES, flattened, load_settings, recorded_settings
from threadlab.registry.settings import Settings
from threadlab.registry.studies import Registry
from threadlab.running.config import REBUILDS, Invocation, asked_for
from threadlab.running.receipts import file_digest

START = ".start.json"
"""The file in a run's folder that tells its jobs how it was started."""


class Run:
    """One run, from Snakemake's `config`, whose keys `threadlab.running.config` explains.

    With `predictions`, nothing is trained: the report is built from that folder. `parameters`, as
    JSON, take the place of those that the files of parameters now give.
    """

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config, self.invocation = config, asked_for(config)
        if self.invocation.sweep:
            raise ThreadlabError(
                f"{self.invocation.name} is a sweep: run `{self.invocation.command}`."
            )
        self.scale, self.name = self.invocation.scale, self.invocation.name
        self.command, self.folder = self.invocation.command, RESULTS / self.name
        self.stored_predictions = Path(config["predictions"]) if "predictions" in config else None
        self.settings = (
            Settings.model_validate_json(config["parameters"])
            if "parameters" in config
            else load_settings(self.scale, self.invocation.assignments)
        )
        self.registry = Registry(self.settings)
        self.corpora = self.registry.corpora

    @classmethod
    def named(cls, name: str) -> Self:
        """Return the run in the folder `results/NAME`, with today's parameters."""
        if name in REBUILDS:
            return cls({"name": name, "predictions": f"{REPORTS}/predictions"})
        return cls({"scale": name} if name in SCALES else {"name": name})

    @classmethod
    def as_started(cls, invocation: Invocation) -> Self:
        """Return a remembered run, with the parameters that it had when it was last started."""
        settings = recorded_settings(invocation.parameters, f"The run {invocation.name}")
        return cls(invocation.config | {"parameters": settings.model_dump_json()})

    @property
    def exact_config(self) -> dict[str, Any]:
        """A `config` that gives this run again, whatever becomes of the files of parameters."""
        return {**self.config, "parameters": self.settings.model_dump_json()}

    @cached_property
    def pins(self) -> dict[str, dict[str, Any]]:
        """The entry of each corpus in `data.dvc`."""
        return read_pins(local_or_bundled("data.dvc"))

    @property
    def rebuilds(self) -> bool:
        """Whether the report is built from stored predictions."""
        return self.stored_predictions is not None

    @property
    def parameters(self) -> dict[str, Any]:
        """Its scale and all its settings, in the form in which `run.json` records them."""
        return {"scale": self.scale} | self.settings.model_dump(mode="json")

    @property
    def is_varied(self) -> bool:
        """Whether it changes a parameter that the accepted run records, in whichever study."""
        ours = flattened(self.parameters).items()
        records = (json.loads(file.read_bytes()) for file in REPORTS.glob("predictions/*/run.json"))
        return not self.rebuilds and not all(
            flattened(record["parameters"]).items() <= ours for record in records
        )

    def remember(self) -> None:
        """Record in the run's folder how it was started."""
        replace(self.invocation, parameters=self.settings.model_dump(mode="json")).remember()

    def sources(self, forces_some: bool, forces_all: bool) -> list[Path]:
        """Return the folders of the runs in which its jobs look for their results, in order.

        A job keeps its own current result unless jobs are forced. A variation also copies from the
        default run, and then from any other, unless all jobs are forced.
        """
        own = [] if forces_some or forces_all else [self.folder]
        if self.name == self.scale or forces_all:
            return own
        others = dict.fromkeys([RESULTS / self.scale, *sorted(RESULTS.glob("[!.]*/"))])
        return own + [other for other in others if other != self.folder]

    def start(self, sources: list[Path]) -> None:
        """Remember how the run was started, and tell its jobs their parameters and `sources`."""
        self.remember()
        told = {"config": self.exact_config, "sources": list(map(str, sources))}
        write_whole(self.folder / START, json.dumps(told).encode())
        # A killed Snakemake leaves copies of old outputs, and then fails to copy a folder anew.
        shutil.rmtree(".snakemake/backups" / RESULTS, ignore_errors=True)

    def data_digest(self, corpus: Corpus) -> str:
        """Return a digest of a corpus's files. One from ConvoKit has none before its download."""
        if corpus.file:
            return str(file_digest(corpus.file))[:32]
        if self.scale == "sample":
            return "model-written sample"
        if corpus.source in self.pins:
            return str(self.pins[corpus.source]["md5"])
        pin = Path(f"{corpus.name}.dvc")
        return str(read_pins(pin)[corpus.name]["md5"]) if pin.exists() else "not pinned yet"

    def is_compared(self, study: str) -> bool:
        """Whether there is an accepted run of a study to compare this one with."""
        return self.scale != "sample" and (REPORTS / "scores" / f"{study}.csv").exists()

    def check(self) -> None:
        """Stop if a corpus is damaged, and forget that a deleted one was pulled."""
        if self.scale == "sample" or self.rebuilds:
            return
        origins = read_origins()
        for name in dict.fromkeys(corpus.source for corpus in CATALOGUE if not corpus.setting):
            folder, stamp = Path("data", name), SHARED / "pulled" / name
            if not folder.exists():
                stamp.unlink(missing_ok=True)
            elif name in origins:
                verify_pulled(folder, origins[name])
            elif stamp.exists() and content_digest(folder) not in stamp.read_text("utf-8"):
                raise ThreadlabError(
                    f"Corpus {name}: {folder} has changed since it was pinned. Delete it to go "
                    f"on with the pinned version, or delete {name}.dvc and results/ to pin this "
                    "one."
                )
