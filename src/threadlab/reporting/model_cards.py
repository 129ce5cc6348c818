"""Exporting a model with its card: what it learned from, how it scored, and where it fails."""

import importlib
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.corpora.catalogue import CORPORA, DATASETS
from threadlab.corpora.entries import LABELS
from threadlab.evaluation.bootstrap import score_auroc, score_class_auroc, score_labels
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.evaluation.study import score_table
from threadlab.learning.predictions import probability_columns
from threadlab.learning.stacking.alarms import BANDS
from threadlab.learning.stacking.stored import Head, restore
from threadlab.reporting import names
from threadlab.reporting.exhibits import Entry, Number, Table
from threadlab.reporting.table_files import as_markdown
from threadlab.reporting.wording import SAMPLE_NOTICE, listing

ORDINARY_RATE = 0.02  # An illustration, not a measurement.


def _sources(head: Head) -> list[str]:
    corpora = {name: DATASETS[name].corpus for name in head.corpus.split(", ") if name in DATASETS}
    corpora |= {source: source for name in head.tone for source in [name.partition("/")[0]]}
    supplied = [name for name in head.corpus.split(", ") if name not in DATASETS]
    return [
        *(f"- `{name}`: {CORPORA[corpus].description}" for name, corpus in corpora.items()),
        *(f"- `{name}`: supplied by the user." for name in supplied),
    ]


def _held_out(
    scores: pd.DataFrame, metrics: list[str], chosen: str, guides: Sequence[str]
) -> list[str]:
    if scores.empty:
        return ["The run has corpora from one site alone, so none could be left out."]
    numbers = {
        (row["test"], row["model"], row["metric"]): Number(row["value"], row["low"], row["high"])
        for row in scores.to_dict("records")
    }
    tests = list(dict.fromkeys(scores["test"]))
    others = [name for name in dict.fromkeys(scores["model"]) if name != chosen]

    def cell(test: str, recipe: str, metric: str) -> str:
        if not (number := numbers.get((test, recipe, metric))):
            return "not run"
        return f"{number.text} ({number.interval[1:-1]})" if recipe == chosen else number.text

    rows: list[list[Entry]] = [
        [
            test,
            "yes" if test in guides else "no",
            *(cell(test, chosen, metric) for metric in metrics),
            *(cell(test, other, metrics[0]) for other in others),
        ]
        for test in tests
    ]
    titles = [names.metric(metric).title_text for metric in metrics]
    header = ["Left out", "Guided the choice", *titles, *(f"Recipe {name}" for name in others)]
    return [
        "Each row is from a model that learned nothing from that corpus's site, so it shows what "
        f"to expect on a new one. The last columns give {names.in_sentence(titles[0])} for the "
        "recipes that were not chosen. A corpus that guided the choice has a slightly optimistic "
        "score. The exported model has learned from all of them.",
        as_markdown(Table("scores", "", header, rows)),
    ]


def _alarms(counts: pd.DataFrame, share: float) -> list[str]:
    cells = counts.set_index(["dataset", "band", "derails"])

    def cell(*key: object) -> str:
        if key not in cells.index:
            return "none"
        size, alarms = cells[["conversations", "alarms"]].to_numpy()[cells.index.get_loc(key)]
        return f"{alarms / size:.1%} of {size:,.0f}"

    rows: list[list[Entry]] = [
        [dataset, band, cell(dataset, band, False), cell(dataset, band, True)]
        for dataset in counts["dataset"].unique()
        for band in BANDS
        if (dataset, band) in {key[:2] for key in cells.index}
    ]
    totals = counts.groupby("derails")[["conversations", "alarms"]].sum()
    mistaken, recall = totals["alarms"] / totals["conversations"]
    false = mistaken * (1 - ORDINARY_RATE)
    return [
        "## Alarms",
        f"The default threshold lets at most {share:.0%} of civil conversations alarm, in each "
        "corpus and each band of length. In this table, the threshold for each conversation was "
        "set without it. A band with few conversations is too small to tell its rate.",
        as_markdown(Table("alarms", "", ["Corpus", "Comments", "False alarms", "Recall"], rows)),
        f"**Most alarms on ordinary traffic are false.** Over all the corpora, {mistaken:.0%} of "
        f"civil conversations alarm, and {recall:.0%} of those that derail. If {ORDINARY_RATE:.0%} "
        f"of yours derail, that makes {false / max(false + recall * ORDINARY_RATE, 1e-9):.0%} of "
        "the flagged ones false alarms. Use the score to decide what a person reads first, and "
        "never to sanction anyone.",
    ]


def _scores(study: str, predictions: Path, metrics: list[str], settings: EvaluationSettings) -> Any:
    """Return the table of scores on the corpora that were left out, which is empty if none was."""
    if (rows := pd.read_parquet(predictions)).empty:
        return rows
    labels = LABELS[study]
    areas = (
        score_auroc(rows, labels[0], settings)
        if len(labels) == 2
        else score_class_auroc(rows, probability_columns(study), settings)
    )
    return score_table(score_labels(rows, labels, metrics, settings) | areas, settings)


def export(
    study: str,
    trained: Path,
    predictions: Path,
    notes: Path,
    search: Any,
    evaluation: EvaluationSettings,
    scale: str,
    model: Path,
    card: Path,
) -> None:
    """Job: copy the `trained` model to `model`, and write its `card`.

    `predictions` and `notes` are from the rule `ship`. `search` is the study's part of `beyond`.
    """
    paper = importlib.import_module(f"threadlab.{study}.paper")
    head, noted = restore(trained), pd.read_parquet(notes)
    held_out = _scores(study, predictions, paper.CARD_METRICS, evaluation)
    encoder, recipe = head.encoder, noted["recipe"].iloc[0]
    layers = f"the first {encoder.layers} layers of " if encoder.layers else ""
    parts = [
        f"# Model card: {study}",
        *([f"**{SAMPLE_NOTICE}**"] if scale == "sample" else []),
        paper.CARD_PURPOSE,
        f"It is the recipe `{recipe}`: linear heads over the inputs {listing(head.stack.inputs)}. "
        f"It reads a whole comment, sentence by sentence, through {layers}a frozen "
        f"`{encoder.name}`, in {encoder.precision}. The workflow's target `models` makes it.",
        "## Training data and licences",
        "\n".join(_sources(head)),
        "The file holds no text: words are hashed. That grants no right to the corpora, and where "
        "one states no licence, treat the model as for research alone.",
        "## Scores on corpora that it had not seen",
        *_held_out(held_out, paper.CARD_METRICS, recipe, search.guides),
        *(_alarms(noted, search.false_alarms) if head.alarms else []),
        "## Limits",
        "It has learned from English text of the kinds named above, and on other languages its "
        "scores mean nothing. It has not been audited for bias by dialect or by topic.",
    ]
    lines = "\n\n".join(parts).split("\n")
    wrapped = (
        line if line.startswith("|") else textwrap.fill(line, 100, break_on_hyphens=False)
        for line in lines
    )
    card.write_text("\n".join(wrapped) + "\n", encoding="utf-8")
    shutil.copyfile(trained, model)
