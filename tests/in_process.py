"""Runs a plan's jobs in this process, which spares each the start of an interpreter."""

import re
from pathlib import Path

from pydantic_core import to_jsonable_python

from threadlab.core.calls import Call
from threadlab.running.directives import context, request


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
