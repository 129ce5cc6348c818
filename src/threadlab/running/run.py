"""The run that was asked for: its scale, its name, its settings and its folder."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from threadlab.core.digests import content_digest
from threadlab.core.places import KNOWN_RUNS, REPORTS, RESULTS, SHARED, local_or_bundled
from threadlab.corpora.catalogue import CATALOGUE
from threadlab.corpora.entries import Corpus
from threadlab.corpora.fetching.pins import read_origins, read_pins, verify_pulled
from threadlab.errors import ThreadlabError
from threadlab.registry.parameters import flattened, load_settings, recorded_settings
from threadlab.registry.settings import Settings
from threadlab.registry.studies import Registry
from threadlab.running.config import Invocation, asked_for


class Run:
    """One run, from Snakemake's `config`, whose keys `threadlab.running.config` explains.

    With `predictions`, nothing is trained: the report is built from that folder. `settings` take
    the place of those that the files of parameters now give.
    """

    def __init__(self, config: Mapping[str, Any], settings: Settings | None = None) -> None:
        self.invocation = asked_for(config)
        if self.invocation.sweep:
            raise ThreadlabError(
                f"{self.invocation.name} is a sweep: run `{self.invocation.command}`."
            )
        self.scale, self.name = self.invocation.scale, self.invocation.name
        self.command, self.folder = self.invocation.command, RESULTS / self.name
        self.stored_predictions = Path(config["predictions"]) if "predictions" in config else None
        self.reuses = self.name != self.scale and not config.get("recompute")
        """Whether its jobs copy the results that other runs have."""
        self.settings = settings or load_settings(self.scale, self.invocation.assignments)
        self.registry = Registry(self.settings)
        self.corpora = self.registry.corpora
        self.pins = read_pins(local_or_bundled("data.dvc"))

    @classmethod
    def as_started(cls, invocation: Invocation) -> Self:
        """Return a remembered run, with the parameters that it had when it was last started."""
        settings = recorded_settings(invocation.parameters, f"The run {invocation.name}")
        return cls(invocation.config, settings)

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

    def data_digest(self, corpus: Corpus) -> str:
        """Return a digest of a corpus's files. One from ConvoKit has none before its download."""
        if corpus.file:
            return content_digest(Path(corpus.file))[:32]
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
        """Stop if Snakemake's records are lost, or a corpus is damaged. Forget a deleted corpus."""
        if (self.folder / "receipts").exists() and not (KNOWN_RUNS / self.name).exists():
            raise ThreadlabError(
                f"Without .snakemake/, a change of code or parameters since {self.folder} was made "
                f"would go unseen. Bring that folder along, or delete {self.folder}."
            )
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
