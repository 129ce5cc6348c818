"""Translating a planned rule into the values of Snakemake's directives."""

import json
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from threadlab.core.places import WORKFLOW
from threadlab.running.integrity import Integrity
from threadlab.running.requests import context, request
from threadlab.running.rules.plan import Job, Plan, Rule
from threadlab.running.states import is_stale
from threadlab.running.steps import Step, step_of

JOB = "{params.python:q} -m threadlab.running.start {params.request:q} {params.context:q} {log:q}"
MOST_ENCODING_THREADS = 8
MOST_SAMPLE_MB = 8000  # The sample is for trying a cluster out, so it must fit a small node.
CAPTION = WORKFLOW / "workflow/report/exhibit.rst"


@dataclass(frozen=True)
class Host:
    """What the Snakemake process that reads the rules has."""

    cores: int
    gpus: int
    """The number of GPUs that a job that uses torch asks for."""
    conda: bool
    """Whether Snakemake activates an environment for jobs. Otherwise they use its interpreter."""
    schedules: bool
    """False for the Snakemake that a cluster starts inside a job, only to run that job."""

    @property
    def encoding_threads(self) -> int:
        """The threads of a job that runs an encoder: half the cores, or all that it was granted."""
        granted = int(os.environ.get("SLURM_CPUS_PER_TASK", self.cores))
        return min(max(1, self.cores // 2) if self.schedules else granted, MOST_ENCODING_THREADS)


class Directives:
    """The directives of one rule. Most are functions of Snakemake's wildcards."""

    def __init__(self, plan: Plan, rule: Rule, integrity: Integrity, host: Host) -> None:
        self.plan, self.rule, self.integrity, self.host = plan, rule, integrity, host
        self.log = f"{plan.run.folder}/logs/{rule.job_name}.log"
        self.benchmark = f"{plan.run.folder}/benchmarks/{rule.job_name}.tsv"
        self.constraints = {
            name: "|".join(map(re.escape, values)) for name, values in rule.wildcards.items()
        }
        self._step: Callable[..., Step] = cache(lambda **wildcards: step_of(rule, wildcards))
        self._repair = cache(self._repair_mark)

    def job(self, wildcards: Any) -> Job:
        """Return the rule's job for Snakemake's `wildcards`."""
        return self._step(**dict(wildcards.items())).job

    def _repair_mark(self, **wildcards: str) -> str:
        step = self._step(**wildcards)
        stale = self.host.schedules and is_stale(self.plan, step, self.integrity)
        asked = json.dumps(request(self.plan, step.job))
        return self.integrity.repair_mark(step.name, step.outputs.values(), asked, stale)

    def outputs(self, directory: Callable[[str], str], report: Callable[..., str]) -> list[str]:
        """The output patterns, marked by Snakemake's `directory` and `report` where they apply."""
        outputs = []
        for label, path in self.rule.outputs.items():
            output = directory(path[:-1]) if path.endswith("/") else path
            if ending := self.rule.exhibits.get(label):
                shown = {"category": "{study}", "subcategory": label, "labels": {"name": "{name}"}}
                output = report(output, str(CAPTION), patterns=[f"{{name}}.{ending}"], **shown)
            outputs.append(output)
        return outputs

    def inputs(self, wildcards: Any) -> list[str]:
        """Return the paths of the files that must exist before the job starts.

        Snakemake would read a brace in a user's path as a wildcard. Such a file is left to the
        request, which changes whenever the file does.
        """
        return [path for path in self.plan.inputs(self.job(wildcards)) if not {"{", "}"} & {*path}]

    def threads(self, wildcards: Any) -> int:
        """Return the job's threads: those that it asks for, or else those for an encoder."""
        return self.job(wildcards).resources.threads or self.host.encoding_threads

    def _memory_mb(self, wildcards: Any) -> int:
        asked = self.job(wildcards).resources.memory_mb
        return min(asked, MOST_SAMPLE_MB) if self.plan.run.scale == "sample" else asked

    @property
    def resources(self) -> dict[str, Callable[[Any], int]]:
        """The job's memory in MB, runtime in minutes and GPUs, as functions of the wildcards."""
        return {
            "mem_mb": self._memory_mb,
            "runtime": lambda wildcards: self.job(wildcards).resources.minutes,
            "gpu": lambda wildcards: self.host.gpus * self.job(wildcards).resources.gpu,
        }

    @property
    def params(self) -> dict[str, Callable[..., Any]]:
        """The rule's parameters. Snakemake reruns a job when `request` or `repair` changes.

        It does not track a parameter whose function takes the job's files, as the others do.
        """

        def untracked(wildcards: Any, output: Any, resources: Any) -> str:
            job, gpu = self.job(wildcards), bool(resources.get("gpu"))
            outputs = dict(zip(self.rule.outputs, output, strict=True))
            return json.dumps(context(self.plan, job, outputs, gpu))

        return {
            "request": lambda wildcards: json.dumps(request(self.plan, self.job(wildcards))),
            "repair": lambda wildcards: self._repair(**dict(wildcards.items())),
            "context": untracked,
            "python": lambda wildcards, output: "python" if self.host.conda else sys.executable,
            **(
                {"captions": lambda wildcards, output: Captions(output)}
                if self.rule.exhibits
                else {}
            ),
        }


@dataclass
class Captions:
    """The captions of the exhibits in a job's output `folders`, for Snakemake's report."""

    folders: list[str]

    def of(self, exhibit: str) -> str:
        """Return the caption of an exhibit, escaped so that none of it is reStructuredText."""
        [file] = (file for folder in self.folders for file in Path(folder).glob("captions.json"))
        return re.sub(
            r"([^\w\s]|_)", r"\\\1", " ".join(json.loads(file.read_bytes())[exhibit].split())
        )
