"""A few lines on what a run is about to do: its jobs and their causes, its time, its downloads."""

import json
import math
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from threadlab.core.digests import content_digest
from threadlab.core.places import REPORTS, RESULTS, WORKFLOW
from threadlab.core.terminal import printable
from threadlab.corpora.fetching.cache import is_cached
from threadlab.corpora.fetching.pins import download_size
from threadlab.encoders.hub import on_disk
from threadlab.running.integrity import Integrity
from threadlab.running.receipts import (
    job_key,
    read_receipt,
    receipt_file,
    request_digests,
    same_jobs,
)
from threadlab.running.requests import request
from threadlab.running.rules.plan import Plan
from threadlab.running.states import Cause, own_cause
from threadlab.running.steps import Step, step_of, steps_behind

RULES_NAMED = 6
UNTIMED_SECONDS = 4.0  # For a job that the accepted run has no time of, such as a paper's.
COPY_SECONDS = 0.5


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 job" or "2 jobs"."""
    return f"{number} {noun}{'s' * (number != 1)}"


def _copied(plan: Plan, steps: list[Step], pending: set[str]) -> set[str]:
    """Return the names of those `pending` jobs whose outputs another run already has."""
    run, digests, copied = plan.run, dict[str, str | None](), set()
    for step in steps if run.reuses else ():
        receipt = read_receipt(receipt_file(run.folder, step.name))
        if step.name in pending:
            inputs = {
                path: digests[path] if path in digests else content_digest(Path(path))
                for path in plan.inputs(step.job)
            }
            asked = request_digests(request(plan, step.job), run.folder)
            key = job_key(asked, {path: str(digest) for path, digest in inputs.items()}, run.folder)
            others = same_jobs(step.name, key, run.folder, RESULTS / run.scale)
            if receipt := next((theirs for _, theirs in others), None):
                copied.add(step.name)
        elif not all(Path(path).is_relative_to(run.folder) for path in step.outputs.values()):
            continue
        for label, path in step.outputs.items():
            digests[path] = receipt.outputs[label][1] if receipt else None
    return copied


def _committed_seconds() -> dict[str, float]:
    """Return the accepted run's seconds for each job by its name, and its mean for each rule."""
    seconds: dict[str, float] = {}
    for file in (WORKFLOW / REPORTS).glob("predictions/*/run.json"):
        record = json.loads(file.read_bytes())
        seconds |= {rule["rule"]: rule["seconds"] / rule["jobs"] for rule in record["compute"]}
        seconds |= record.get("processor_seconds", {})
    return seconds


def _duration(plan: Plan, steps: list[Step], copied: set[str], cores: int) -> str:
    if plan.run.scale != "cpu" or plan.run.rebuilds:
        return "The accepted run has no timings for this kind of run."
    committed, total, ends = _committed_seconds(), 0.0, dict[str, float]()
    for step in steps:
        seconds = committed.get(step.name, committed.get(step.rule.name, UNTIMED_SECONDS))
        total += (seconds := COPY_SECONDS if step.name in copied else seconds)
        start = max((ends.get(path, 0) for path in plan.inputs(step.job)), default=0)
        ends |= dict.fromkeys(step.outputs.values(), start + seconds)
    seconds = max(total / cores, *ends.values())
    time = (
        f"{5 * math.ceil(seconds / 5)} seconds" if seconds < 90 else f"{seconds / 60:.0f} minutes"
    )
    said = f"By the accepted run's timings, that takes about {time} on {counted(cores, 'core')}."
    if any(step.job.encoders and step.name not in copied for step in steps):
        said += " Encoding text takes far longer the first time than once its vectors are cached."
    return said


def _downloads(plan: Plan, steps: list[Step]) -> str:
    data, sources = plan.run.settings.data, defaultdict(list)
    for step in steps:
        options = step.job.call.options
        if step.rule.name == "fetch_encoder" and not on_disk(options["name"], options["revision"]):
            sources["the Hugging Face hub"].append(options["name"])
        elif "corpus" not in options or Path("data", options["corpus"]).exists():
            continue
        elif step.rule.name == "pull_official":
            sources[str(urlsplit(data.convokit_url).hostname)].append(options["corpus"])
        elif step.rule.name == "pull" and (pin := options["pin"]) and not is_cached(pin):
            hosts = {str(urlsplit(url).hostname) for url in (data.files_url, data.archives_url)}
            # An address may hold a password, so only its host is shown.
            remote = data.usable_remote() and (urlsplit(data.remote).hostname or data.remote)
            source = f"the DVC remote {remote!s}" if remote else " and ".join(sorted(hosts))
            size = f"{pin['size'] / 1e6:.1f} MB" if remote else download_size(options["corpus"])
            sources[source].append(f"{options['corpus']} ({size})")
    listed = "; ".join(f"{', '.join(names)} from {source}" for source, names in sources.items())
    return f"It downloads {listed or 'nothing'}."


def describe(
    plan: Plan, pending: list[Step], causes: Mapping[str, Cause], cores: int
) -> Iterator[str]:
    """Yield the lines about the `pending` jobs, given the cause of each by its name."""
    steps = list(steps_behind(plan, (path for step in pending for path in step.outputs.values())))
    copied = _copied(plan, steps, set(causes))
    steps = [step for step in steps if step.name in causes]
    yield f"{counted(len(steps), 'job')} will run in {plan.run.folder}:"
    rules: dict[str, Counter[str]] = defaultdict(Counter)
    for step in steps:
        if step.name not in copied:
            rules[f"because {causes[step.name].value}"][step.rule.name] += 1
    for why, counts in rules.items():
        names = ", ".join(list(counts)[:RULES_NAMED])
        more = counted(len(counts) - RULES_NAMED, "other rule")
        yield f"  {counts.total()} {why}: {names}{f' and {more}' * (len(counts) > RULES_NAMED)}."
    if copied:
        yield f"  {len(copied)} only to copy the same result from another run."
    yield _duration(plan, steps, copied, cores)
    yield _downloads(plan, steps)


def announce(plan: Plan, integrity: Integrity, workflow: Any) -> None:
    """Print the outlook for the jobs that Snakemake's `workflow` has decided to run."""
    pending, causes = [], {}
    for job in workflow.dag.needrun_jobs(exclude_finished=False):
        if job.rule.name in plan.rules:
            pending.append(step := step_of(plan.rules[job.rule.name], job.wildcards_dict))
            cause = Cause.FORCED if workflow.dag.reason(job).forced else None
            causes[step.name] = cause or own_cause(plan, step, integrity) or Cause.INPUTS
    cores = workflow.resource_settings.cores or workflow.resource_settings.nodes or 1
    for line in describe(plan, pending, causes, cores) if pending else ():
        print(textwrap.fill(printable(line), 100, subsequent_indent="    "), file=sys.stderr)
