"""Finding the predictions of a run, finished or not, of the accepted run, or in a file."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from threadlab.core.places import REPORTS, RESULTS, WORKFLOW
from threadlab.corpora.entries import LABELS, STUDIES
from threadlab.corpora.schemas import validate
from threadlab.errors import ThreadlabError, did_you_mean
from threadlab.learning import files
from threadlab.learning.predictions import schema
from threadlab.running.config import remembered, run_names
from threadlab.running.dry_run import all_jobs
from threadlab.running.jobs import Job
from threadlab.running.receipts import read_receipt
from threadlab.running.run import Run
from threadlab.running.states import AS_IT_WAS, Cause, file_states

ACCEPTED = "accepted"


@dataclass
class Predictions:
    """The predictions that something has, by study, with what is known of their making."""

    name: str
    files: dict[str, list[Path]] = field(default_factory=dict)
    verdicts: dict[str, Path] = field(default_factory=dict)
    parameters: dict[str, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def read(self, study: str, models: list[str] | None = None) -> pd.DataFrame:
        """Return a study's predictions, or only those of some `models` in the main comparison."""
        where = [("experiment", "==", "main"), ("model", "in", models)] if models else None
        tables = [pd.read_parquet(file, filters=where) for file in self.files.get(study, [])]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def add_gathered(self, study: str, file: Path) -> None:
        """Add a study's whole predictions `file`, with what a report keeps beside such a file."""
        self.files[study] = [file]
        if (record := file.with_suffix("") / "run.json").is_file():
            for key, section in json.loads(record.read_bytes())["parameters"].items():
                known = self.parameters.get(key)
                self.parameters[key] = known | section if isinstance(known, dict) else section
            if (verdicts := file.parent.parent / f"scores/{study}-verdicts.csv").is_file():
                self.verdicts[study] = verdicts


def _of_report(name: str, folder: Path) -> Predictions:
    found = Predictions(name)
    for study in STUDIES:
        if (file := folder / f"predictions/{study}.parquet").is_file():
            found.add_gathered(study, file)
    return found


def accepted() -> Predictions:
    """Return the accepted run: the working folder's, or else the one that comes with threadlab."""
    return _of_report(
        ACCEPTED, REPORTS if (REPORTS / "predictions").is_dir() else WORKFLOW / REPORTS
    )


def of_run(run: Run, jobs_behind: Callable[[Run, list[str]], list[Job]] = all_jobs) -> Predictions:
    """Return all that a run has predicted under the parameters with which it was last started."""
    found = Predictions(run.name, parameters=run.parameters)
    parts = {
        f"{run.folder}/{files.predictions(part.dataset, part.name)}": part.dataset
        for part in run.registry.parts
    }
    gathered = {study: f"{run.folder}/report/predictions/{study}.parquet" for study in STUDIES}
    judged = {study: f"{run.folder}/report/scores/{study}-verdicts.csv" for study in STUDIES}
    present = [p for p in (*parts, *gathered.values(), *judged.values()) if Path(p).exists()]
    states = file_states(jobs_behind(run, present)) if present else {}
    states = dict.fromkeys(present, Cause.MISSING) | states
    usable = {path for path in present if states[path] in AS_IT_WAS}
    for path, dataset in parts.items():
        if path in usable and (
            gathered[dataset.study] not in usable or run.corpora.is_own(dataset)
        ):
            found.files.setdefault(dataset.study, []).append(Path(path))
    for study in STUDIES:
        if gathered[study] in usable:
            found.files.setdefault(study, []).append(Path(gathered[study]))
        if judged[study] in usable:
            found.verdicts[study] = Path(judged[study])
    for cause in filter(None, Cause):
        if count := sum(states[path] is cause for path in present if path not in judged.values()):
            fate = "are from before, since" if cause in AS_IT_WAS else "are left out, because"
            found.remarks.append(
                f"{count} of the predictions files of {run.name} {fate} {cause.value}."
            )
    return found


def _of_file(file: Path) -> Predictions:
    try:
        rows = pd.read_parquet(file)
    except pa.ArrowException:
        raise ThreadlabError(f"{file} is not a Parquet file of predictions.") from None
    labels = set(rows["label"].unique()) if "label" in rows else set()
    study = next((study for study in STUDIES if labels and labels <= set(LABELS[study])), None)
    if not study:
        raise ThreadlabError(f"{file} has no column `label` with the labels of one of the studies.")
    validate(schema(study), rows, str(file))
    found = Predictions(str(file))
    found.add_gathered(study, file)
    return found


def find_predictions(name: str) -> Predictions:
    """Return the run, the folder of a run or a report, or the predictions file, of this `name`."""
    path = Path(name)
    if name == ACCEPTED:
        return accepted()
    if path.is_file():
        return _of_file(path)
    if path.resolve().parent == RESULTS.resolve() or name in run_names():
        if (invocation := remembered(path.name)) and invocation.sweep:
            members = [
                n for n in run_names() if (r := remembered(n)) and r.member_of == invocation.name
            ]
            raise ThreadlabError(f"{name} is a sweep. Name one of its runs: {', '.join(members)}.")
        path = RESULTS / path.name
        if invocation and any(map(read_receipt, path.glob("receipts/*/*.json"))):
            return of_run(Run.as_started(invocation))
    for folder in (path / "report", path):
        if (found := _of_report(name, folder)).files:
            return found
    raise ThreadlabError(
        f"{name} is neither a run with predictions nor a file.{did_you_mean(name, run_names())} "
        "`threadlab list runs` shows the runs."
    )
