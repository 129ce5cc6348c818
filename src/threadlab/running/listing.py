"""`threadlab list`: the models and the corpora, from their entries."""

import shutil
import textwrap
from collections.abc import Iterator

from threadlab.corpora.entries import STUDIES, Corpus
from threadlab.registry.parameters import load_settings
from threadlab.registry.studies import Registry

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


def as_markdown(rows: list[list[str]]) -> str:
    """Return a Markdown table of `rows`, the first of which is the header."""
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def as_columns(rows: list[list[str]]) -> str:
    """Return `rows` in aligned columns under a heading for each study. The last column wraps."""
    header, *body = rows
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)][1:-1]
    room = max(shutil.get_terminal_size().columns, NARROWEST)
    blocks = []
    for study in STUDIES:
        lines: list[str] = [study]
        for _, *cells, last in [header, *(row for row in body if row[0] == study)]:
            start = "  " + "".join(map(str.ljust, cells, widths))
            indent = " " * len(start)
            lines += textwrap.TextWrapper(room, start, indent, break_on_hyphens=False).wrap(last)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def print_list(what: str, markdown: bool) -> int:
    """Print the `models` or the `corpora`, with those that `params.yaml` adds."""
    rows = list((model_rows if what == "models" else corpus_rows)(Registry(load_settings())))
    print(as_markdown(rows) if markdown else as_columns(rows))
    return 0
