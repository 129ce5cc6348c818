"""A few lines on what a run is about to do: its jobs and their causes, its time, its downloads."""

import json
import math
import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from threadlab.core.places import REPORTS, WORKFLOW
from threadlab.core.terminal import printable
from threadlab.corpora.fetching.cache import is_cached
from threadlab.corpora.fetching.pins import download_size
from threadlab.encoders.hub import on_disk
from threadlab.running.dry_run import jobs_in
from threadlab.running.jobs import Job
from threadlab.running.receipts import file_digest, find_result, job_key
from threadlab.running.run import Run
from threadlab.running.states import Cause, own_cause

RULES_NAMED = 6
UNTIMED_SECONDS = 4.0  # For a job that the accepted run has no time of, such as a paper's.
COPY_SECONDS = 0.5


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def _already_made(jobs: list[Job], sources: list[Path]) -> dict[str, Path]:
    """Return, for each of `jobs` whose result one of the runs `sources` has, that run's folder."""
    coming: dict[str, str | None] = {}
    found = {}
    for job in jobs:
        inputs = {
            path: coming[path] if path in coming else file_digest(path) for path in job.inputs
        }
        coming |= dict.fromkeys(job.outputs.values())
        if result := find_result(job.name, job_key(job.request, inputs, job.run.folder), sources):
            found[job.name], receipt = result
            coming |= {path: receipt.outputs[label][1] for label, path in job.outputs.items()}
    return found


def _committed_seconds() -> dict[str, float]:
    """Return the accepted run's seconds for each job by its name, and its mean for each rule."""
    seconds: dict[str, float] = {}
    for file in (WORKFLOW / REPORTS).glob("predictions/*/run.json"):
        record = json.loads(file.read_bytes())
        seconds |= {rule["rule"]: rule["seconds"] / rule["jobs"] for rule in record["compute"]}
        seconds |= record.get("processor_seconds", {})
    return seconds


def _duration(run: Run, jobs: list[Job], made: dict[str, Path], cores: int) -> str:
    if run.scale != "cpu" or run.rebuilds:
        return "The accepted run has no timings for this kind of run."
    committed, total, ends = _committed_seconds(), 0.0, dict[str, float]()
    for job in jobs:
        seconds = committed.get(job.name, committed.get(job.rule, UNTIMED_SECONDS))
        total += (seconds := COPY_SECONDS if job.name in made else seconds)
        start = max((ends.get(path, 0) for path in job.inputs), default=0)
        ends |= dict.fromkeys(job.outputs.values(), start + seconds)
    seconds = max(total / cores, *ends.values())
    time = (
        f"{5 * math.ceil(seconds / 5)} seconds" if seconds < 90 else f"{seconds / 60:.0f} minutes"
    )
    said = f"By the accepted run's timings, that takes about {time} on {_counted(cores, 'core')}."
    if any("/encoders/" in path for job in jobs if job.name not in made for path in job.inputs):
        said += " Encoding text takes far longer the first time than once its vectors are cached."
    return said


def _downloads(run: Run, jobs: list[Job]) -> str:
    data, sources = run.settings.data, defaultdict(list)
    for job in jobs:
        options = job.call.options
        if job.rule == "fetch_encoder" and not on_disk(str(options["name"]), options["revision"]):
            sources["the Hugging Face hub"].append(str(options["name"]))
        elif "corpus" not in options or Path("data", options["corpus"]).exists():
            continue
        elif job.rule == "pull_official":
            sources[str(urlsplit(data.convokit_url).hostname)].append(options["corpus"])
        elif job.rule == "pull" and (pin := options["pin"]) and not is_cached(pin):
            hosts = {str(urlsplit(url).hostname) for url in (data.files_url, data.archives_url)}
            # An address may hold a password, so only its host is shown.
            remote = data.usable_remote() and (urlsplit(data.remote).hostname or data.remote)
            source = f"the DVC remote {remote!s}" if remote else " and ".join(sorted(hosts))
            size = f"{pin['size'] / 1e6:.1f} MB" if remote else download_size(options["corpus"])
            sources[source].append(f"{options['corpus']} ({size})")
    listed = "; ".join(f"{', '.join(names)} from {source}" for source, names in sources.items())
    return f"It downloads {listed or 'nothing'}."


def _lines(run: Run, dry_run: str, sources: list[Path], cores: int) -> Iterator[str]:
    if not (jobs := jobs_in(dry_run, run)):
        return
    forced = re.findall(r"log: \S+/logs/(\S+)\.log\n(?: .*\n)*?    reason: Forced", dry_run)
    made = _already_made(jobs, sources)
    yield f"{_counted(len(jobs), 'job')} will run in {run.folder}:"
    rules: dict[Cause, Counter[str]] = defaultdict(Counter)
    for job in (job for job in jobs if job.name not in made):
        rules[Cause.FORCED if job.name in forced else own_cause(job) or Cause.INPUTS][job.rule] += 1
    for cause, counts in rules.items():
        names = ", ".join(list(counts)[:RULES_NAMED])
        if len(counts) > RULES_NAMED:
            names += f" and {_counted(len(counts) - RULES_NAMED, 'other rule')}"
        yield f"  {counts.total()} because {cause.value}: {names}."
    if kept := list(made.values()).count(run.folder):
        yield f"  {kept} only to confirm by the receipt that the result is current."
    if len(made) > kept:
        yield f"  {len(made) - kept} only to copy the same result from another run."
    yield _duration(run, jobs, made, cores)
    yield _downloads(run, [job for job in jobs if job.name not in made])


def announce(run: Run, dry_run: str, sources: list[Path], cores: int) -> None:
    """Say what the jobs will do that Snakemake printed in a `dry_run`.

    `sources` are the folders of the runs whose results these jobs may take.
    """
    for line in _lines(run, dry_run, sources, cores):
        print(textwrap.fill(printable(line), 100, subsequent_indent="    "), file=sys.stderr)
