"""Runs the workflow's jobs in this process, which spares each the start of an interpreter."""

import json
import re
import tempfile
from contextlib import chdir
from functools import cache
from pathlib import Path

from threadlab.corpora.entries import STUDIES
from threadlab.registry.encoders import encoder_files
from threadlab.registry.parameters import load_settings
from threadlab.running.dry_run import all_jobs, describe_all_jobs, jobs_in
from threadlab.running.run import Run

BAYES = json.dumps(str(Path(__file__).parents[1] / "examples/bayes.py"))
OWN_MODELS = [f"own.models.bayes_{study}={{study: {study}, file: {BAYES}}}" for study in STUDIES]


def run_with(scale, assignments=()):
    """The default run of a scale, but with other parameters."""
    return Run({"scale": scale, "parameters": load_settings(scale, assignments).model_dump_json()})


def sample_run():
    return run_with("sample", OWN_MODELS)


@cache
def _sample_dry_run():
    with tempfile.TemporaryDirectory() as empty, chdir(empty):
        return describe_all_jobs(sample_run())


def directives(printed):
    """What a dry run has `printed` of each job, such as its `input`, by the job's name."""
    blocks = re.findall(r"(?m)^(?:local)?rule \w+:\n((?:    .*\n)+)", printed)
    jobs = [dict(re.findall(r"    (\w+): (.*)", block)) for block in blocks]
    return {re.search(r"logs/(.*)\.log", job["log"])[1]: job for job in jobs if "log" in job}


def jobs_behind(jobs, paths):
    """Those of `jobs` that `paths` need, in their order."""
    wanted, found = set(paths), []
    for job in reversed(jobs):
        if wanted & {*job.outputs.values()}:
            found.insert(0, job)
            wanted.update(job.inputs)
    return found


def run_job(job):
    """Call a job's function, unless its outputs exist. Returns whether it was called."""
    outputs = {label: Path(path) for label, path in job.outputs.items()}
    if all(path.exists() for path in outputs.values()):
        return False
    scratch = job.run.folder / "scratch" / job.name
    for folder in (scratch, *(path.parent for path in outputs.values())):
        folder.mkdir(parents=True, exist_ok=True)
    job.bind(outputs, scratch)()
    return True


class Sample:
    """The sample run in the working folder. Each file is made when it is first asked for."""

    def __init__(self):
        self.run = sample_run()
        self.registry, self.folder = self.run.registry, self.run.folder.resolve()
        self.jobs = jobs_in(_sample_dry_run(), self.run)

    def make(self, *files):
        """Make `files`, and return their paths. A string is relative to the run's folder."""
        paths = [str(f if isinstance(f, Path) else self.run.folder / f) for f in files]
        made = {path for job in self.jobs for path in job.outputs.values()}
        if others := [path for path in paths if path not in made and not Path(path).exists()]:
            self.jobs += all_jobs(self.run, others)  # The default run does not need these.
        for job in jobs_behind(self.jobs, paths):
            run_job(job)
        return [Path(path).resolve() for path in paths]

    def bind(self, call, encoders=()):
        """The function of a call with its arguments, once the files that it needs are made."""
        self.make(*call.files(), *(Path(encoder_files(encoder)) for encoder in encoders))
        return call.within(self.folder).bind()

    def protocol(self, dataset):
        return self.bind(self.registry.protocol(self.registry.corpora.datasets[dataset]))()
