"""A sweep: one variation for each value of a parameter, and one table and figure of them all."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import yaml

from threadlab.commands.compare import graded_against, reference_for
from threadlab.core.places import RESULTS
from threadlab.core.terminal import printable, printable_lines
from threadlab.core.writing import write_whole
from threadlab.errors import ThreadlabError
from threadlab.evaluation.grades import as_text
from threadlab.registry.parameters import load_settings
from threadlab.reporting.charts import as_svg
from threadlab.reporting.sweep_chart import sweep_chart
from threadlab.reporting.table_files import frame_as_csv
from threadlab.running.config import Invocation, remembered
from threadlab.running.launch import is_dry, run_workflow
from threadlab.running.predictions import of_run
from threadlab.running.run import Run
from threadlab.running.targets import Targets


def parse_sweep(sweep: str) -> tuple[str, list[str]]:
    """Return the key and the text of each value in `KEY=V1,V2`. A value may be a list: `[a,b]`."""
    key, equals, listed = sweep.partition("=")
    text = f"[{listed}]"
    try:
        nodes = next(yaml.compose_all(text, yaml.SafeLoader)).value
    except yaml.YAMLError:
        nodes = []
    values = [text[node.start_mark.index : node.end_mark.index] for node in nodes]
    if not equals or len(set(values)) < 2:
        raise ThreadlabError(f"--sweep takes KEY=V1,V2 with two or more values, not {sweep!r}.")
    return key.strip(), list(dict.fromkeys(values))


def member_names(name: str, values: Sequence[str]) -> list[str]:
    """Return a run's name for each value: after the value, or numbered if that would not do."""
    endings = [re.sub(r"[^\w.-]+", "_", value).strip("_")[-40:] for value in values]
    if not all(endings) or len({ending.casefold() for ending in endings}) < len(values):
        endings = [str(number) for number in range(1, len(values) + 1)]
    return [f"{name}-{ending}" for ending in endings]


def _refuse_to_replace(name: str, members: list[str]) -> None:
    """Stop if a run that is not part of this sweep has the name of the sweep or of a member."""
    for taken in (n for n in [name, *members] if (RESULTS / n / "receipts").exists()):
        if not (before := remembered(taken)) or before.member_of != name:
            raise ThreadlabError(
                f"The sweep would replace the run in {RESULTS / taken}. Choose another --name, or "
                "delete that folder."
            )


def _table(key: str, runs: dict[str, Run], arguments: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """Return the scores of the models that the sweep is about, and the name of their reference."""
    first = next(iter(runs.values()))
    predicted = {value: of_run(run) for value, run in runs.items()}
    reference = reference_for(first)
    if not reference.files:
        reference = next(iter(predicted.values()))
    named = Targets(first).models_in(arguments)
    tables = []
    for value, run in runs.items():
        settings = run.settings.evaluation
        graded = graded_against(predicted[value], reference, settings, named or None)
        tables.append(graded.assign(**{key: value}))
    table = pd.concat(tables, ignore_index=True)
    if table.empty:
        raise ThreadlabError("The sweep has run, but its target makes no predictions to compare.")
    model = ["study", "experiment", "model"]
    scores = table.groupby([*model, "train", "test"])["value"].transform("nunique")
    moved = (scores > 1).groupby([table[name] for name in model]).transform("any")
    main = table["experiment"] == "main"
    wanted = next(rows for rows in (moved & main, moved, main, ~main) if rows.any())
    table = (table if named else table[wanted]).sort_values(
        [*model, "train", "test"], kind="stable"
    )
    return table[[key, "study", *table.columns.drop([key, "study"])]], reference.name


def run_sweep(invocation: Invocation, arguments: Sequence[str]) -> None:
    """Run each variation of the sweep with Snakemake's `arguments`, and tabulate and draw them."""
    key, values = parse_sweep(str(invocation.sweep))
    names, folder = member_names(invocation.name, values), RESULTS / invocation.name
    changes = [[*invocation.assignments, f"{key}={value}"] for value in values]
    # A bad value or target stops the sweep now, and not after hours.
    settings = [load_settings(invocation.scale, assignments) for assignments in changes]
    targets = Targets(Run({"scale": invocation.scale, "parameters": settings[0].model_dump_json()}))
    if given := targets.among(arguments):
        invocation = replace(invocation, targets=given)
    else:
        arguments = [*invocation.targets, *arguments]
    _refuse_to_replace(invocation.name, names)
    table_file, figure_file = folder / "sweep.csv", folder / "sweep.svg"
    if not is_dry(arguments):
        invocation.remember()
        table_file.unlink(missing_ok=True)
        figure_file.unlink(missing_ok=True)
    runs = {}
    for value, name, assignments in zip(values, names, changes, strict=True):
        print(printable(f"The sweep at {key}={value}:"), file=sys.stderr, flush=True)
        config = {
            "scale": invocation.scale,
            "name": name,
            "set": assignments,
            "member_of": invocation.name,
        }
        runs[value] = run_workflow(config, arguments)
    if is_dry(arguments):
        return
    table, reference = _table(key, runs, arguments)
    write_whole(table_file, frame_as_csv(table).encode())
    write_whole(figure_file, as_svg(sweep_chart(table, key, values)).encode())
    shown = table.drop(columns="study").rename(columns={key: key.rpartition(".")[2] + " ="})
    print(printable_lines(as_text(shown, reference)))
    print(f"The table: {table_file}\nThe figure: {figure_file}")
