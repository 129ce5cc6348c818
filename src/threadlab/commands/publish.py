"""The only code that writes to `reports/`, and to the package's shipped models."""

import shutil
from pathlib import Path

from threadlab.core.places import MODELS, REPORTS, RESULTS
from threadlab.corpora.entries import STUDIES
from threadlab.errors import ThreadlabError
from threadlab.running.dry_run import all_jobs
from threadlab.running.launch import run_workflow
from threadlab.running.locks import in_use
from threadlab.running.run import Run
from threadlab.running.states import file_states


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(source, target, ignore=shutil.ignore_patterns(".*"))
    else:
        shutil.copyfile(source, target)


def _publish(*folders: Path) -> None:
    """Put each entry of `folders` in place of its namesake in `reports/`."""
    REPORTS.mkdir(exist_ok=True)
    for folder in folders:
        for entry in folder.glob("[!.]*"):
            _copy(entry, REPORTS / entry.name)


def rebuild(arguments: list[str]) -> int:
    """Build the report from the committed predictions, and publish it if no number has changed."""
    if not (REPORTS / "predictions").is_dir():
        raise ThreadlabError("There is no reports/predictions here: run this in a checkout.")
    with in_use(first=True):
        run_workflow({"name": "reports", "predictions": f"{REPORTS}/predictions"}, arguments)
        if not arguments:
            _publish(RESULTS / "reports/report")
            print(f"The report: {REPORTS / 'index.html'}")
    return 0


def accept(study: str | None) -> int:
    """Publish the default run's predictions, and the report that is built from them alone.

    The run's shipped models are published too, if the target `models` has made them.
    """
    studies, finished = [study] if study else list(STUDIES), RESULTS / "cpu/report/predictions"
    trained = [RESULTS / f"cpu/models/{each_study}.safetensors" for each_study in studies]
    with in_use(first=True):
        targets = [str(finished / f"{each_study}.parquet") for each_study in studies]
        states = file_states(all_jobs(Run({}), [*targets, *map(str, trained)]))
        if any(states[target] for target in targets):
            again = f"./reproduce -- {study}" if study else "./reproduce"
            raise ThreadlabError(
                f"The default run is unfinished or out of date: run `{again}` first."
            )
        shutil.rmtree(RESULTS / "accept", ignore_errors=True)
        staged = RESULTS / "accept/input/predictions"
        staged.mkdir(parents=True)
        for each_study in STUDIES:
            source = finished if each_study in studies else REPORTS / "predictions"
            if not (source / each_study).is_dir():
                raise ThreadlabError(
                    f"reports/ has no run of {each_study} yet: accept all three studies."
                )
            for name in (each_study, f"{each_study}.parquet"):
                _copy(source / name, staged / name)
        run_workflow({"name": "accept", "predictions": str(staged)}, ["report"])
        _publish(RESULTS / "accept/report", staged.parent)
        # Models are copied only into a checkout. An installed package is never written to.
        in_checkout = MODELS.is_relative_to(Path("src").resolve())
        for model in trained:
            if states[str(model)]:
                print(f"The shipped {model.name} stays, since this run has no current one.")
            elif in_checkout:
                for file in (model, model.with_suffix(".md")):
                    _copy(file, MODELS / file.name)
    print(f"Accepted {', '.join(studies)} into {REPORTS}/. Review the changes, and commit them.")
    return 0
