"""`threadlab list`: the models and the corpora, from their entries."""

import shutil
import textwrap
from collections.abc import Iterator

from threadlab.corpora.entries import STUDIES, Corpus
from threadlab.registry.parameters import load_settings
from threadlab.registry.studies import Registry

NARROWEST = 30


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


def as_markdown(rows: list[list[str]]) -> str:
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def as_columns(rows: list[list[str]]) -> str:
    """Aligned columns. The last one wraps, and on a narrow terminal it goes below the others."""
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][:-1]
    terminal = shutil.get_terminal_size().columns
    beside = terminal - sum(widths) >= NARROWEST
    indent = " " * (sum(widths) if beside else 4)
    lines = []
    for *cells, last in rows if beside else rows[1:]:
        start = "".join(map(str.ljust, cells, widths))
        text = textwrap.fill(last, terminal, initial_indent=indent, subsequent_indent=indent)
        lines.append(start + text.lstrip() if beside else f"{start.rstrip()}\n{text}")
    return "\n".join(
        lines if beside else ["".join(map(str.ljust, rows[0], widths)).rstrip(), *lines]
    )


def print_list(what: str, markdown: bool) -> int:
    """Print the `models` or the `corpora`, with those that `params.yaml` adds."""
    rows = list((model_rows if what == "models" else corpus_rows)(Registry(load_settings())))
    print(as_markdown(rows) if markdown else as_columns(rows))
    return 0
