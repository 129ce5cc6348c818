"""What a rule, a job and a target are."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from threadlab.core.calls import Call
from threadlab.core.places import SHARED
from threadlab.encoders.settings import EncoderSettings
from threadlab.learning.entries import Resources
from threadlab.running.run import Run

File = str | Path
"""A string is relative to the folder of the run, and a `Path` to the working folder."""

SAMPLE_ENCODER = SHARED / "sample_encoder"


@dataclass(frozen=True)
class Job:
    """A call, which also receives its rule's outputs. It reruns when anything in it changes."""

    call: Call
    resources: Resources = field(default_factory=Resources)
    after: Sequence[File] = ()
    """Files that must be made first, but that the function is not given."""
    encoders: Sequence[EncoderSettings] = ()
    """Pretrained encoders that must be fetched first."""
    modules: Sequence[str] = ()
    """Modules under `threadlab` that the function imports by name, and so also depends on."""
    version: str | None = None
    """Any other text on which the result depends, such as the digest of a user's corpus."""
    untracked: Mapping[str, Any] = field(default_factory=dict)
    """Arguments that cannot change the result, and so rerun nothing. A callable one is called."""
    tracks_code: bool = True
    """False for a download, whose result does not depend on the code that fetched it."""


@dataclass(frozen=True)
class Rule:
    """A Snakemake rule: patterns of outputs, and the job that makes them."""

    name: str
    description: str
    stage: str
    """The stage of the workflow under which it is drawn in the graph of rules."""
    logs: str
    """The folder of its logs. It may be a wildcard."""
    outputs: Mapping[str, str]
    """The path pattern of each output, by the function's parameter. A folder's ends in `/`."""
    wildcards: Mapping[str, Sequence[str]]
    """The values that each wildcard of the outputs may take."""
    job: Callable[..., Job]
    """A function that returns the job for some values of the wildcards."""
    priority: int = 0
    """Of the jobs that are ready, Snakemake starts those with a higher priority first."""
    local: bool = False
    """Whether it runs on the submitting host, because compute nodes often lack the network."""
    exhibits: Mapping[str, str] = field(default_factory=dict)
    """The outputs that Snakemake's own report shows: folders, with the ending of their files."""

    @property
    def job_name(self) -> str:
        """The pattern of a job's name, which its log, benchmark and receipt have."""
        wildcards = (f"{{{name}}}" for name in self.wildcards if f"{{{name}}}" != self.logs)
        return f"{self.logs}/{'-'.join([self.name, *wildcards])}"


@dataclass(frozen=True)
class Target:
    """A name that users can ask for in place of some `files`."""

    name: str
    description: str
    files: list[str]


class Plan:
    """The rules and targets of a run, in the order in which they were added."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.rules: dict[str, Rule] = {}
        self.targets: dict[str, Target] = {}

    def locate(self, file: File) -> str:
        """A file's path from the working folder."""
        if isinstance(file, Path):
            return str(file)
        return os.path.normpath(f"{self.run.folder}/{file}") + "/" * file.endswith("/")

    def rule[JobMaker: Callable[..., Job]](
        self,
        stage: str,
        outputs: Mapping[str, File],
        *,
        logs: str | None = None,
        priority: int = 0,
        local: bool = False,
        exhibits: Mapping[str, str] | None = None,
        **wildcards: Iterable[str],
    ) -> Callable[[JobMaker], JobMaker]:
        """Add the decorated function as a rule, under its name and with its docstring.

        The function takes the `wildcards` and returns the job. A rule is left out if one of its
        wildcards has no value in this run.
        """

        def add(job: JobMaker) -> JobMaker:
            values = {name: list(dict.fromkeys(allowed)) for name, allowed in wildcards.items()}
            if job.__name__ in self.rules:
                raise ValueError(f"Two rules are named {job.__name__}.")
            if all(values.values()):
                located = {label: self.locate(file) for label, file in outputs.items()}
                described = job.__name__, inspect.getdoc(job) or "", stage, logs or stage
                self.rules[job.__name__] = Rule(
                    *described, located, values, job, priority, local, exhibits or {}
                )
            return job

        return add

    def target(self, name: str, description: str, files: Iterable[File]) -> None:
        """Add a name that users can ask for in place of `files`."""
        self.targets[name] = Target(name, description, list(map(self.locate, files)))

    def inputs(self, job: Job) -> list[str]:
        """Every file that must exist before a job starts."""
        files = [*job.call.files(), *job.after, *map(encoder_files, job.encoders)]
        return list(dict.fromkeys(map(self.locate, files)))


def encoder_key(encoder: EncoderSettings) -> str:
    """A name for an encoder's files that can stand in a path."""
    return re.sub(r"\W+", "_", f"{encoder.name}_{encoder.revision}")


def encoder_files(encoder: EncoderSettings) -> Path:
    """Return the stamp that marks an encoder as fetched, or the folder of the sample's encoder."""
    if Path(encoder.name) == SAMPLE_ENCODER:
        return SAMPLE_ENCODER
    return SHARED / "encoders" / encoder_key(encoder)
