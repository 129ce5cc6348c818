"""The experiments with the SVM: the comparison, the ablation and transfer between corpora."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.core.progress import progress
from threadlab.corpora.overlap import overlaps
from threadlab.corpora.settings import SplitSettings
from threadlab.corpora.splits import check_split, cross_validation, training_side
from threadlab.learning.predictions import write_predictions
from threadlab.summarization.inputs import WordVectors, columns_of
from threadlab.summarization.plan import with_vectors
from threadlab.summarization.selection import gold_cut
from threadlab.summarization.sentences import predicted, read_sentences
from threadlab.summarization.settings import CONTEXT, SvmSettings
from threadlab.summarization.svm import Tuner


def _features_and_vectors(features: Path, vectors: Path) -> pd.DataFrame:
    table = pd.read_parquet(features)
    return pd.concat([table, WordVectors(vectors).means(table["text"])], axis=1)


def _cross_validate(
    tables: Path, models: Mapping[str, pd.DataFrame], svm: SvmSettings, splits: SplitSettings
) -> Iterator[pd.DataFrame]:
    sentences = read_sentences(tables)
    for fold, train, test in progress(list(cross_validation(sentences, splits)), "folds"):
        tuner = Tuner(sentences, train, svm, splits)
        for name, features in models.items():
            scores, validation, _ = tuner.fit(features)
            named = {"model": name, "fold": fold, "validation": validation}
            yield predicted(sentences.iloc[test], scores[test], scores[test] > 0, **named)


def compare(
    tables: Path,
    features: Path,
    vectors: list[Path],
    groups: list[str],
    svm: SvmSettings,
    splits: SplitSettings,
    predictions: Path,
    categories: Path,
) -> None:
    """Job: the SVMs of `main`, and the weight of each category in an SVM of categories alone."""
    table = pd.read_parquet(features)
    models = {"svm_features": columns_of(table, groups)}
    for path in vectors:
        models[with_vectors("svm_embeddings", path.stem)] = WordVectors(path).means(table["text"])
    write_predictions(_cross_validate(tables, models, svm, splits), "summarization", predictions)
    tuner = Tuner(read_sentences(tables), np.arange(len(table)), svm, splits)
    weights = tuner.fit(columns_of(table, ["categories"])).weights
    names = weights.index.str.removeprefix("categories/")
    rows = pd.DataFrame({"corpus": tables.name, "category": names, "weight": weights.to_numpy()})
    rows.to_parquet(categories, index=False)


def ablations(groups: Sequence[str]) -> dict[str, list[str]]:
    """Each group alone, added to the word vectors, and removed from all the groups."""
    found = {"vectors": ["vectors"], "all": list(groups)}
    if sentence_only := [group for group in groups if group not in CONTEXT]:
        found["sentence_only"] = sentence_only
    for group in groups:
        found[f"alone_{group}"] = [group]
        found[f"added_{group}"] = ["vectors", group]
        found[f"removed_{group}"] = [other for other in groups if other != group]
    return found


def ablate(
    experiment: str,
    tables: Path,
    features: Path,
    vectors: Path,
    groups: list[str],
    svm: SvmSettings,
    splits: SplitSettings,
    predictions: Path,
) -> None:
    """Job: the ablation, on the plain features or on those with pronouns resolved."""
    table = _features_and_vectors(features, vectors)
    models = {name: columns_of(table, own) for name, own in ablations(groups).items()}
    parts = (
        own.assign(experiment=experiment) for own in _cross_validate(tables, models, svm, splits)
    )
    write_predictions(parts, "summarization", predictions)


def transfer(
    tables: list[Path],
    features: list[Path],
    vectors: Path,
    groups: list[str],
    svm: SvmSettings,
    splits: SplitSettings,
    predictions: Path,
) -> None:
    """Job: train on each corpus and test on each other one, thresholded and at the gold length."""
    sentences = pd.concat(map(read_sentences, tables), ignore_index=True)
    table = pd.concat(
        (_features_and_vectors(path, vectors) for path in features), ignore_index=True
    )
    # Two corpora may use the same names for different threads.
    apart = sentences.assign(group=sentences["test"] + "/" + sentences["group"])
    models = {
        "svm_features": groups,
        "svm_embeddings": ["vectors"],
        "svm_categories": ["categories"],
    }
    parts = []
    for target, test in sentences.groupby("test"):
        unshared = apart.iloc[training_side(apart, apart.loc[test.index])]
        unshared = unshared[~overlaps(unshared["text"], test["text"])]
        for source, train in unshared.groupby("test"):
            check_split(train, apart[apart["test"] == target])
            tuner = Tuner(apart, train.index.to_numpy(), svm, splits)
            for name, own in models.items():
                scores = tuner.fit(columns_of(table, own)).scores[test.index]
                cuts = {"transfer": scores > 0, "transfer_gold_length": gold_cut(test, scores)}
                named = {"train": source, "model": name, "fold": -1}
                parts += [
                    predicted(test, scores, c, experiment=e, **named) for e, c in cuts.items()
                ]
    write_predictions(parts, "summarization", predictions)
