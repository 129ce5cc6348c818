"""A user's model under each study's own folds, thresholds and labels."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.beyond.problem import study_folds
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import Rows, cross_validation, hold_out
from threadlab.derailment.protocols import Scores, folds, raise_alarms
from threadlab.learning.predictions import write_predictions
from threadlab.learning.threshold import best_threshold, weighted_f1
from threadlab.learning.user_model import Predict, load_model
from threadlab.summarization.sentences import as_labels, predicted, read_sentences


def _summarization(
    corpus: str, items: Path, predict: Predict, splits: SplitSettings
) -> Iterator[pd.DataFrame]:
    sentences = read_sentences(items)
    labels = as_labels(sentences["important"])
    shown = sentences[["conversation_id", "id", "speaker", "text"]].assign(label=labels)
    for fold, train, test in cross_validation(sentences, splits):
        fit, held_out = hold_out(sentences, train, splits)
        scores = predict(shown.iloc[fit], shown.iloc[np.union1d(held_out, test)])["important"]
        threshold = best_threshold(scores[held_out], sentences["important"][held_out], weighted_f1)
        yield predicted(sentences.iloc[test], scores[test], scores[test] > threshold, fold=fold)


def _derailment(
    corpus: str, items: Path, predict: Predict, splits: SplitSettings
) -> Iterator[pd.DataFrame]:
    """Each prefix is asked about alone and in a random order, so no later comment shows."""
    table = pd.read_parquet(items)
    whole = table[["texts"]].assign(label=np.where(table["derails"], "derails", "civil"))
    prefixes = whole.assign(
        texts=whole["texts"].map(lambda own: [list(own[: n + 1]) for n in range(len(own))])
    ).explode("texts")
    prefixes = prefixes.assign(text=prefixes["texts"].map("\n".join)).reset_index(names="row")
    last = prefixes.drop_duplicates("row", keep="last").set_index("row")
    for fold in folds(table, splits):
        asked = prefixes[prefixes["row"].isin(np.union1d(fold.validation, fold.test))]
        shuffled = asked.sample(frac=1, random_state=splits.seed).drop(columns="row")
        scores = predict(last.loc[fold.fit], shuffled)["derails"].sort_index()
        by_row = {row: own.to_numpy() for row, own in scores.groupby(asked["row"])}

        def forecast(rows: Rows, by_row: dict[object, np.ndarray] = by_row) -> Scores:
            return [by_row[row] for row in rows]

        yield raise_alarms(corpus, table, fold, forecast, splits)[0]


def _agreement(
    corpus: str, items: Path, predict: Predict, splits: SplitSettings
) -> Iterator[pd.DataFrame]:
    pairs = pd.read_parquet(items).rename(columns={"response": "text"})
    shown = pairs.filter(["quote", "text", "quote_is_root", "same_author", "depth", "label"])
    for _, train, test in study_folds(pairs):
        scores = predict(shown.iloc[train], shown.iloc[test])
        yield pairs.iloc[test][["group", "item", "label", "fold"]].assign(
            train=corpus,
            test=corpus,
            prediction=scores.idxmax(axis=1),
            score=scores.max(axis=1).round(2),
        )


STUDIES = {"summarization": _summarization, "derailment": _derailment, "agreement": _agreement}


def run(
    study: str,
    model: str,
    corpus: str,
    file: Path,
    tested: Path,
    splits: SplitSettings,
    predictions: Path,
) -> None:
    """Job: one model on one corpus, in the experiment `main`."""
    parts = STUDIES[study](corpus, tested, load_model(file), splits)
    named = (own.assign(experiment="main", model=model, seed=0) for own in parts)
    write_predictions(named, study, predictions)
