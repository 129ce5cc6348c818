"""Runs a plan's jobs in this process, which spares each the start of an interpreter."""

import json
import re
from pathlib import Path

from pydantic_core import to_jsonable_python

from threadlab.core.calls import Call
from threadlab.corpora.entries import STUDIES
from threadlab.running.directives import context, request
from threadlab.running.rules import make_plan
from threadlab.running.rules.plan import encoder_files
from threadlab.running.run import Run

BAYES = json.dumps(str(Path(__file__).parents[1] / "examples/bayes.py"))
SAMPLE = {
    "scale": "sample",
    "set": [f"own.models.bayes_{study}={{study: {study}, file: {BAYES}}}" for study in STUDIES],
}


def find_job(plan, path):
    """The rule that makes a file, and the values of its wildcards; None if no rule does."""
    for rule in plan.rules.values():
        choices = {name: "|".join(map(re.escape, v)) for name, v in rule.wildcards.items()}
        groups = {name: f"(?P<{name}>{choice})" for name, choice in choices.items()}
        for pattern in rule.outputs.values():
            if found := re.fullmatch(pattern.rstrip("/").format(**groups), path):
                return rule, found.groupdict()
    return None


def jobs_behind(plan, paths, seen=None):
    """Each job that `paths` need, as its name, itself and its outputs, in an order that runs."""
    seen = set() if seen is None else seen
    for path in paths:
        if path not in seen and (found := find_job(plan, path)):
            rule, wildcards = found
            job = rule.job(**wildcards)
            outputs = {k: p.rstrip("/").format(**wildcards) for k, p in rule.outputs.items()}
            seen.update(outputs.values())
            yield from jobs_behind(plan, plan.inputs(job), seen)
            yield rule.job_name.format(**wildcards), job, outputs


def bound(plan, job, outputs, scratch):
    """A job's function with all its arguments, passed through JSON as the workflow passes them."""
    call = Call(**request(plan, job)["call"])
    more = context(plan, job, outputs, False)["untracked"] | outputs
    return call.bind(
        **to_jsonable_python(more), **{"scratch": scratch} if call.takes("scratch") else {}
    )


def make(plan, *files):
    """Make `files`, which are relative to the run's folder, and return their paths."""
    paths = list(map(plan.locate, files))
    for name, job, outputs in jobs_behind(plan, paths):
        if not all(Path(path).exists() for path in outputs.values()):
            scratch = plan.run.folder / "scratch" / name
            for folder in (scratch, *(Path(path).parent for path in outputs.values())):
                folder.mkdir(parents=True, exist_ok=True)
            bound(plan, job, outputs, scratch)()
    return [Path(path).resolve() for path in paths]


class Sample:
    """The sample run in the working folder. Each file is made when it is first asked for."""

    def __init__(self):
        self.plan = make_plan(Run(SAMPLE))
        self.registry, self.folder = self.plan.run.registry, self.plan.run.folder.resolve()

    def make(self, *files):
        return make(self.plan, *files)

    def bind(self, call, encoders=()):
        """The function of a call with its arguments, once the files that it needs are made."""
        self.make(*call.files(), *map(encoder_files, encoders))
        return call.within(self.folder).bind()

    def protocol(self, dataset):
        return self.bind(self.registry.protocol(self.registry.corpora.datasets[dataset]))()
