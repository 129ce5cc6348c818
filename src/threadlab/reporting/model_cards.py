"""Exporting a model with its card: what it learned from, how it scored, and where it fails."""

import json
import shutil
import textwrap
from pathlib import Path

import pandas as pd

from threadlab.corpora.catalogue import CORPORA, DATASETS, training_dataset
from threadlab.evaluation.study import read_table
from threadlab.learning.stacking.settings import ELSEWHERE, PORTABLE
from threadlab.learning.stacking.stored import Head, restore
from threadlab.reporting.exhibits import Entry, Number, Table, count
from threadlab.reporting.table_files import as_markdown
from threadlab.reporting.wording import SAMPLE_NOTICE

PURPOSES = {
    "summarization": "`threadlab summarize` scores how likely each sentence is to belong in a "
    "summary of its conversation. It picks sentences, and does not check that they are true or "
    "fair to either side.",
    "derailment": "`threadlab forecast` scores, after each comment, how likely a conversation that "
    "is still civil is to end in a personal attack. It does not detect attacks, and it says "
    "nothing about who will make one.",
    "agreement": "`threadlab agreement` labels a reply as agreeing with what it quotes, or else "
    "with its parent; as disagreeing; or as neither. It reads mostly the reply's opening, and it "
    "misses sarcasm. Its score is for classes of equal weight.",
}
METRICS = {
    "summarization": ["weighted_f1", "f1_important", "balanced_accuracy"],
    "derailment": ["accuracy", "auroc", "recall", "false_positive_rate"],
    "agreement": ["macro_f1", "f1_agree", "f1_disagree", "f1_none"],
}
ORDINARY_RATE = 0.02  # An illustration, not a measurement.


def _credit(dataset: str) -> str:
    known = dataset in DATASETS
    return CORPORA[DATASETS[dataset].corpus].description if known else "supplied by the user."


def _sources(head: Head, lenders: list[str]) -> list[str]:
    borrows = any(name.endswith(ELSEWHERE) for name in head.stack.members)
    names = dict.fromkeys(map(training_dataset, [head.corpus, *(lenders if borrows else [])]))
    return [f"- `{name}`: {_credit(name)}" for name in names]


def _false_alarms(scores: pd.DataFrame) -> str:
    recall, mistaken = (float(scores["value"][name]) for name in ("recall", "false_positive_rate"))
    false = mistaken * (1 - ORDINARY_RATE)
    return (
        "**Most alarms on ordinary traffic are false.** Half of the training conversations derail. "
        f"If {ORDINARY_RATE:.0%} of yours do, the rates above make "
        f"{false / max(false + recall * ORDINARY_RATE, 1e-9):.0%} of the flagged conversations "
        "false alarms, and a long thread has more chances to raise one. Use the score to decide "
        "what a person reads first, and never to sanction anyone."
    )


def export(
    study: str,
    lenders: list[str],
    trained: Path,
    scores: Path,
    side_tables: Path,
    model: Path,
    card: Path,
) -> None:
    """Job: copy the `trained` model to `model`, and write its `card`.

    `lenders` are the other data sets from which a model with the input `elsewhere` has learned.
    """
    head, record = restore(trained), json.loads((side_tables / "run.json").read_bytes())
    table = read_table(scores).query("experiment == 'beyond'")
    by_metric = table[(table["model"] == PORTABLE) & (table["test"] == head.corpus)].set_index(
        "metric"
    )
    rows: list[list[Entry]] = [
        [metric, f"{number.text} ({number.interval[1:-1]})", count(row["n"])]
        for metric in METRICS[study]
        for row in [by_metric.loc[metric].to_dict()]
        for number in [Number(row["value"], row["low"], row["high"])]
    ]
    encoder = head.encoder
    parts = [
        f"# Model card: {study}",
        *([f"**{SAMPLE_NOTICE}**"] if record["scale"] == "sample" else []),
        PURPOSES[study],
        f"It is the candidate `{PORTABLE}` of the {study} paper: linear heads over "
        f"{', '.join(head.stack.inputs)}. Its vectors come from a frozen `{encoder.name}`, which "
        f"reads the first {encoder.max_tokens} tokens of a text and computes in "
        f"{encoder.precision}. Made by `{record['command']}` at revision {record['revision']}.",
        "## Training data and licences",
        "\n".join(_sources(head, lenders)),
        "The file holds no text: words are hashed. That grants no right to the corpora, and where "
        "one states no licence, treat the model as for research alone.",
        "## Measured scores",
        f"On held-out conversations of `{head.corpus}`, with bootstrap intervals. Where they come "
        "from cross-validation, the exported model is the same recipe trained on every fold.",
        as_markdown(Table("scores", "", ["Metric", "Score", "Items"], rows)),
        "## Limits",
        *([_false_alarms(by_metric)] if study == "derailment" else []),
        "It has learned from English text of the kinds named above. On other communities expect "
        "lower scores, and on other languages meaningless ones. It has not been audited for bias "
        "by dialect or by topic.",
    ]
    lines = "\n\n".join(parts).split("\n")
    wrapped = (textwrap.fill(line, 100, break_on_hyphens=False) + "\n" for line in lines)
    card.write_text("".join(wrapped), encoding="utf-8")
    shutil.copyfile(trained, model)
