"""`threadlab train`: fitting a shipped recipe to a user's labels, without the workflow."""

import logging
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.agreement.beyond.settings import QUOTE_PIECES
from threadlab.applying.heads import Models
from threadlab.corpora.entries import LABELS, Dataset, Study
from threadlab.corpora.validation import write_tables
from threadlab.evaluation.bootstrap import score_auroc, score_class_auroc, score_labels
from threadlab.evaluation.scoring import scoring_of
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.evaluation.study import bounds
from threadlab.learning import files, items
from threadlab.learning.loop import Trial, cross_fit
from threadlab.learning.predictions import probability_columns
from threadlab.learning.protocol import Protocol
from threadlab.learning.stacking.stored import Head, store_members
from threadlab.registry import shipped
from threadlab.registry.corpora import USERS_READERS
from threadlab.registry.parameters import DEFAULTS, load_settings
from threadlab.registry.studies import Registry

NAME = "yours"
PROTOCOLS = {"derailment": "derailment.beyond.shipped:Alarming"}  # Where not the study's own.

log = logging.getLogger("threadlab")


def _needs(table: pd.DataFrame, head: Head, models: Models, folder: Path) -> dict[str, Any]:
    """Write what the recipe reads besides the items, and return the files by its parameters."""
    column = {"summarization": "text", "derailment": "texts", "agreement": "response"}[head.study]
    texts: dict[str, Any] = {"vectors": models.cut(head, table[column].explode())}
    if head.study == "agreement":
        texts["quotes"] = models.cut(head, table["quote"], QUOTE_PIECES)
    needs: dict[str, Any] = {name: folder / name for name in texts}
    for name, pieces in texts.items():
        needs[name].mkdir()
        head.encoder.record(needs[name])
        models.encode(head, pieces).save(needs[name], NAME)
    if head.study == "derailment":
        # Tone is learned from rated comments, which a user's file lacks, so it is carried over.
        needs["tones"] = {"shipped": folder / "tone.safetensors"}
        store_members(head.tone, needs["tones"]["shipped"])
    return needs


def _scores(decisions: pd.DataFrame, study: str, settings: EvaluationSettings) -> pd.DataFrame:
    columns, labels = probability_columns(study), LABELS[study]
    estimates = score_labels(decisions, labels, scoring_of(study).METRICS, settings) | (
        score_class_auroc(decisions, columns, settings)
        if columns
        else score_auroc(decisions, labels[0], settings)
    )
    rows = [
        (cell.metric, estimate.value, *bounds(cell.metric, estimate, settings.level))
        for cell, estimate in estimates.items()
        if not cell.metric.startswith("auroc_")
    ]
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high"])


def train(
    study: Study, file: Path, layout: Mapping[str, Any], models: Models
) -> tuple[bytes, pd.DataFrame]:
    """Fit the recipe of a study's model in `models` to the labelled `file`, read by `layout`.

    Returns the contents of the model's file, and its cross-validated scores with their intervals.
    """
    # A new model reads in pieces, even if its recipe is from a file in an older format.
    head = models.head(study)._replace(in_pieces=True)
    registry = Registry(load_settings(file=DEFAULTS))
    settings, dataset = registry.settings, Dataset(NAME, corpus=NAME, study=study)
    beyond = settings.beyond.model_copy(update={"encoder": head.encoder})
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for path in (tables := folder / files.tables(NAME), table := folder / files.items(dataset)):
            path.parent.mkdir(parents=True)
        write_tables(USERS_READERS[study], file, tables, dict(layout))
        items.write(NAME, registry.items(dataset).within(folder), table)
        made = registry.protocol(dataset).within(folder)
        made = replace(made, function=PROTOCOLS.get(study, made.function))
        protocol: Protocol = made.bind()()
        folds = list(protocol.folds())  # Too few conversations are refused before any encoding.
        log.info(f"Items: {len(protocol.items):,}. Cross-validating in {len(folds)} folds.")
        needs = _needs(protocol.items, head, models, folder)
        used = settings.model_copy(update={"beyond": beyond})
        fit = shipped.recipe(used, study, head.stack.inputs, needs).bind()
        decisions = cross_fit(protocol, [Trial(NAME, fit)], folder).decisions
        scorer = fit(protocol.items, protocol.final_fold(), 0)
        scorer.store(folder / "model", scorer.threshold)
        return (folder / "model").read_bytes(), _scores(decisions, study, settings.evaluation)
