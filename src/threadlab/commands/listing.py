"""`threadlab list`: the models, corpora, targets, parameters and runs that there are."""

import math
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator

import yaml

from threadlab.core.places import RESULTS
from threadlab.core.terminal import aligned, printable_lines
from threadlab.corpora.entries import STUDIES, Corpus
from threadlab.errors import ThreadlabError
from threadlab.registry.parameter_docs import described_parameters
from threadlab.registry.parameters import load_settings
from threadlab.registry.studies import Registry
from threadlab.running.config import remembered, run_names
from threadlab.running.dry_run import all_jobs
from threadlab.running.run import Run
from threadlab.running.states import Cause, file_states
from threadlab.running.targets import Targets

NARROWEST = 100  # A line may hold this many characters, however narrow the terminal.


def model_rows(registry: Registry) -> Iterator[list[str]]:
    """A header, and a row for each model of the studies' main comparisons."""
    yield ["Study", "Model", "Role", "Rule", "What it is"]
    for study in STUDIES:
        for model in registry.main_models(study):
            yield [study, model.name, model.role, model.rule, model.title]


def _availability(corpus: Corpus) -> str:
    if corpus.convokit:
        return " It is downloaded when derailment.tests names it."
    return f" You get it yourself, and name it in {corpus.setting}." if corpus.setting else ""


def corpus_rows(registry: Registry) -> Iterator[list[str]]:
    """A header, and a row for each corpus with the names of its labelled data sets."""
    yield ["Study", "Corpus", "Data sets", "What it is"]
    for corpus in registry.corpora.entries.values():
        names = ", ".join(dataset.name for dataset in corpus.datasets if dataset.tests)
        yield [
            corpus.study,
            corpus.name,
            names or "none",
            corpus.description + _availability(corpus),
        ]


def target_rows(registry: Registry) -> Iterator[list[str]]:
    """A header, and a row for each name that can follow `./reproduce --`."""
    targets = Targets(Run({}))
    models = {name: model.title for name, model in sorted(targets.models.items())}
    yield ["Kind", "Target", "What it makes"]
    for kind, described in (
        ("parts of the workflow", targets.named),
        ("models, whose scores are then printed", models),
        ("rules", targets.rules),
    ):
        yield from ([kind, name, description] for name, description in described.items())


def parameter_rows(registry: Registry) -> Iterator[list[str]]:
    """A header, and a row for each parameter with its value in a run that changes nothing."""
    yield ["Section", "Parameter", "Default", "Meaning"]
    for key, value, meaning in described_parameters(registry.settings):
        default = yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=math.inf)
        yield [key.partition(".")[0], key, default.strip()[1:-1], meaning]


def _state(run: Run) -> str:
    states = Counter(file_states(all_jobs(run)).values())
    made = states.total() - states[Cause.MISSING]
    if stale := made - states[None]:
        return f"out of date: {stale} of its {made} results"
    return f"partial: {made} of {states.total()} results" if states[Cause.MISSING] else "finished"


def run_rows(registry: Registry) -> Iterator[list[str]]:
    """A header, and a row for each run in the working folder."""
    yield ["Kind", "Run", "State", "Command"]
    for name in run_names():
        if not (invocation := remembered(name)):
            yield ["runs", name, "unknown", "Its settings are not recorded."]
        elif invocation.sweep:
            done = (RESULTS / name / "sweep.csv").exists()
            yield ["sweeps", name, "finished" if done else "partial", invocation.command]
        else:
            try:
                state = _state(Run(invocation.config))
            except ThreadlabError:
                state = "its settings are no longer valid"
            yield ["runs", name, state, invocation.command]


def as_markdown(rows: list[list[str]]) -> str:
    """Return a Markdown table of `rows`, the first of which is the header."""
    header, *body = (
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows
    )
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def _line_width() -> int:
    return max(shutil.get_terminal_size().columns, NARROWEST)


def _wrapped(start: str, row: list[str]) -> list[str]:
    """Return the lines of the last cell of a `row`, which follows the aligned cells in `start`."""
    first, indent = f"  {start}", " " * (len(start) + 2)
    return textwrap.TextWrapper(_line_width(), first, indent, break_on_hyphens=False).wrap(row[-1])


def as_columns(rows: list[list[str]]) -> str:
    """Return `rows` in columns, under a heading from their first cell. The last column wraps."""
    header, *body = zip(aligned([row[1:-1] for row in rows]), rows, strict=True)
    blocks: dict[str, list[str]] = {}
    for start, row in body:
        blocks.setdefault(row[0], [row[0], *_wrapped(*header)]).extend(_wrapped(start, row))
    return "\n\n".join(map("\n".join, blocks.values()))


def as_entries(rows: list[list[str]]) -> str:
    """Return rows of parameters, each as `KEY: DEFAULT` above its meaning."""
    meaning = textwrap.TextWrapper(_line_width(), "    ", "    ")
    return "\n".join(f"{key}: {value}\n{meaning.fill(text)}" for _, key, value, text in rows[1:])


ROWS = {
    "models": model_rows,
    "corpora": corpus_rows,
    "targets": target_rows,
    "parameters": parameter_rows,
    "runs": run_rows,
}


def print_list(what: str, markdown: bool) -> int:
    """Print one of the lists of `ROWS`, with all that the working folder's `params.yaml` adds."""
    rows = list(ROWS[what](Registry(load_settings())))
    lay_out = as_markdown if markdown else as_entries if what == "parameters" else as_columns
    print(printable_lines(lay_out(rows)) or f"There are no {what} in this folder yet.")
    return 0
