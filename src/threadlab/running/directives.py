"""Translating a planned rule into the values of Snakemake's directives."""

import json
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from threadlab.core.digests import signature
from threadlab.core.places import RESULTS
from threadlab.core.source import source_digest
from threadlab.running.rules.plan import Job, Plan, Rule

JOB = "{params.python:q} -m threadlab.running.start {params.request:q} {params.context:q} {log:q}"
MOST_ENCODING_THREADS = 8


def request(plan: Plan, job: Job) -> dict[str, Any]:
    """Return all that a job's result depends on, except the contents of other jobs' outputs."""
    modules = {call.module for call in job.call.calls()} | {f"threadlab.{m}" for m in job.modules}
    return {
        "call": to_jsonable_python(job.call.within(plan.run.folder)),
        "modules": sorted(modules),
        "code": source_digest(*sorted(modules)) if job.tracks_code else None,
        "supplied": [signature(file) for file in job.call.files() if isinstance(file, Path)],
        "version": job.version,
    }


def context(plan: Plan, job: Job, outputs: dict[str, str], gpu: bool) -> dict[str, Any]:
    """Return what a job needs to know that does not bear on its result."""
    untracked = {key: value() if callable(value) else value for key, value in job.untracked.items()}
    return {
        "run": str(plan.run.folder),
        "base": str(RESULTS / plan.run.scale),
        "inputs": plan.inputs(job),
        "outputs": outputs,
        "untracked": to_jsonable_python(untracked),
        "gpu": gpu,
    }


class Directives:
    """The directives of one rule. Most are functions of Snakemake's wildcards.

    `gpus` is what a job that uses torch asks for. Jobs run the interpreter that runs Snakemake,
    unless `conda` says that Snakemake activates an environment for them.
    """

    def __init__(self, plan: Plan, rule: Rule, gpus: int, cores: int, conda: bool) -> None:
        self.plan, self.rule, self.gpus, self.cores = plan, rule, gpus, cores
        self.python = "python" if conda else sys.executable
        self.log = f"{plan.run.folder}/logs/{rule.job_name}.log"
        self.benchmark = f"{plan.run.folder}/benchmarks/{rule.job_name}.tsv"
        self.constraints = {
            name: "|".join(map(re.escape, values)) for name, values in rule.wildcards.items()
        }
        self._job = cache(rule.job)

    def job(self, wildcards: Any) -> Job:
        """Return the rule's job for Snakemake's `wildcards`."""
        return self._job(**dict(wildcards.items()))

    def outputs(self, directory: Callable[[str], str]) -> list[str]:
        """The output patterns, with each folder marked by Snakemake's `directory`."""
        patterns = self.rule.outputs.values()
        return [directory(path[:-1]) if path.endswith("/") else path for path in patterns]

    def inputs(self, wildcards: Any) -> list[str]:
        """Return the paths of the files that must exist before the job starts."""
        return self.plan.inputs(self.job(wildcards))

    def threads(self, wildcards: Any) -> int:
        """Return the job's threads: those that it asks for, or else up to half of the cores."""
        half = min(max(1, self.cores // 2), MOST_ENCODING_THREADS)
        return self.job(wildcards).resources.threads or half

    @property
    def resources(self) -> dict[str, Callable[[Any], int]]:
        """The job's memory in MB, runtime in minutes and GPUs, as functions of the wildcards."""
        return {
            "mem_mb": lambda wildcards: self.job(wildcards).resources.memory_mb,
            "runtime": lambda wildcards: self.job(wildcards).resources.minutes,
            "gpu": lambda wildcards: self.gpus * self.job(wildcards).resources.gpu,
        }

    @property
    def params(self) -> dict[str, Callable[..., str]]:
        """The rule's parameters. Snakemake reruns a job when `request` changes.

        It does not track a parameter whose function takes the job's files, as the other two do.
        """

        def untracked(wildcards: Any, output: Any, resources: Any) -> str:
            job, gpu = self.job(wildcards), bool(resources.get("gpu"))
            outputs = dict(zip(self.rule.outputs, output, strict=True))
            return json.dumps(context(self.plan, job, outputs, gpu))

        return {
            "request": lambda wildcards: json.dumps(request(self.plan, self.job(wildcards))),
            "context": untracked,
            "python": lambda wildcards, output: self.python,
        }
