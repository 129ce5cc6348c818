"""`threadlab compare`, and the scores that a run of one model ends with."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.core.terminal import printable_lines
from threadlab.core.writing import write_whole
from threadlab.corpora.entries import STUDIES
from threadlab.errors import ThreadlabError
from threadlab.evaluation.expected import changed_verdicts, tally
from threadlab.evaluation.grades import as_text, grade_models
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.predictions import CONDITION
from threadlab.registry.parameters import flattened, load_settings
from threadlab.reporting.table_files import frame_as_csv
from threadlab.running.predictions import ACCEPTED, Predictions, accepted, find_predictions, of_run
from threadlab.running.run import Run
from threadlab.running.states import recorded_jobs

ROWS_PRINTED = 40


def graded_against(
    ours: Predictions,
    other: Predictions,
    settings: EvaluationSettings,
    models: Sequence[tuple[str, str]] | None = None,
    alone: bool = True,
) -> pd.DataFrame:
    """Grade all the models that `ours` has against `other`, or only these `(study, name)` ones.

    Without `alone`, those that `other` lacks are left out.
    """
    tables = []
    for study in (study for study in STUDIES if study in ours.files):
        names = None if models is None else [name for of, name in models if of == study]
        if names != [] and len(rows := ours.read(study, names)):
            others = other.read(study, names)
            shared = others.merge(rows[CONDITION].drop_duplicates()) if len(others) else others
            if not alone and len(shared):
                # Two runs may each have a corpus of one name, with different items.
                common = shared.merge(rows[[*CONDITION, "item"]].drop_duplicates())
                shared = shared.merge(common[CONDITION].drop_duplicates())
            if not alone:
                rows = rows.merge(shared[CONDITION].drop_duplicates()) if len(shared) else shared
            tables.append(grade_models(rows, shared, study, settings).assign(study=study))
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def reference_for(run: Run) -> Predictions:
    """Return the accepted run; or nothing for the sample, which has no item in common with it."""
    return Predictions(ACCEPTED) if run.scale == "sample" else accepted()


def print_scores(run: Run, models: Sequence[tuple[str, str]]) -> None:
    """Print the scores of some `(study, name)` models, with their differences from the accepted."""
    graded = graded_against(
        of_run(run, recorded_jobs), reference_for(run), run.settings.evaluation, models
    )
    if graded.empty:
        return
    print(printable_lines(as_text(graded.drop(columns="study"), ACCEPTED)))
    if run.scale == "sample":
        print("These are the sample's scores, which mean nothing.")


def changed_parameters(ours: Predictions, other: Predictions) -> Iterator[str]:
    """Yield a line for each parameter that differs, in the sections that both sides record."""

    def shared(ours: Any, theirs: Any) -> Any:
        if not (isinstance(ours, dict) and isinstance(theirs, dict)):
            return ours
        kept = (key for key in ours if key in theirs)
        return {
            key: shared(ours[key], theirs[key]) if key == "beyond" else ours[key] for key in kept
        }

    first = flattened(shared(ours.parameters, other.parameters))
    second = flattened(shared(other.parameters, ours.parameters))
    for key in first | second:
        here, there = (json.dumps(p[key]) if key in p else "absent" for p in (first, second))
        if first.get(key, ...) != second.get(key, ...):
            yield f"{key}: {here} in {ours.name}, {there} in {other.name}"


def _models(graded: pd.DataFrame, ours: Predictions, other: Predictions) -> Iterator[str]:
    for study, rows in graded.groupby("study", sort=False):
        yield f"\n{study}, each model and corpus that both have: {tally(rows['grade'])}."
        changed = rows[rows["grade"] != "identical"].drop(columns="study")
        later = changed.assign(other=changed["experiment"] != "main")
        changed = changed.loc[later.sort_values(["other", "grade"], kind="stable").index]
        if len(changed):
            yield as_text(changed.head(ROWS_PRINTED), "other")
        if len(changed) > ROWS_PRINTED:
            yield f"There are {len(changed) - ROWS_PRINTED} more. With -o FILE.csv, you get all."
        if unjudged := [s.name for s in (ours, other) if study not in s.verdicts]:
            yield f"Verdicts are not compared, since {unjudged[0]} has none for this study."
        else:
            verdicts = ours.verdicts[str(study)], other.verdicts[str(study)]
            lines = changed_verdicts(*verdicts, names=(f"in {ours.name}", f"in {other.name}"))
            yield from (
                ["Changed verdicts:", *(f"  {line}" for line in lines)]
                if lines
                else ["No verdict has changed."]
            )


def compare_runs(first: str, second: str | None, output: Path | None) -> int:
    """Print how the predictions, verdicts and parameters of `first` differ from those of `second`.

    Each is a run's name or a predictions file. The whole table also goes to `output`, as CSV.
    """
    if output and output.suffix.lower() != ".csv":
        raise ThreadlabError(
            f"-o writes CSV, so its name must end in .csv, which {output} does not."
        )
    ours, other = find_predictions(first), find_predictions(second or ACCEPTED)
    scales = [s.parameters["scale"] for s in (ours, other) if "scale" in s.parameters]
    if "sample" in scales and len(set(scales)) > 1:
        raise ThreadlabError(
            "The sample has no item in common with a run on the real corpora. Compare two runs of "
            "the sample, as in `threadlab compare RUN sample`."
        )
    for empty in (s for s in (ours, other) if not s.files):
        raise ThreadlabError(" ".join([f"{empty.name} has no predictions yet.", *empty.remarks]))
    settings = load_settings().evaluation
    if "evaluation" in ours.parameters:
        settings = EvaluationSettings(**ours.parameters["evaluation"])
    graded = graded_against(ours, other, settings, alone=False)
    if graded.empty:
        raise ThreadlabError(
            f"{ours.name} and {other.name} have no model that is tested on the same items."
        )
    lines = [f"A score is that of {ours.name}, and the other is that of {other.name}."]
    lines += [*ours.remarks, *other.remarks]
    if not (ours.parameters and other.parameters):
        lines.append("Parameters are not compared, since a file on its own has no record of them.")
    elif changes := list(changed_parameters(ours, other)):
        lines += ["Changed parameters:", *(f"  {line}" for line in changes)]
    else:
        lines.append("No parameter has changed.")
    print(printable_lines("\n".join([*lines, *_models(graded, ours, other)])))
    if output:
        write_whole(output, frame_as_csv(graded[["study", *graded.columns[:-1]]]).encode())
    return 0
