"""The small tables beside the predictions: corpus statistics, label noise and feature weights."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.items import by_rule_none
from threadlab.agreement.models.classifier import Trainer
from threadlab.agreement.models.examples import load_examples
from threadlab.agreement.settings import ClassifierSettings
from threadlab.corpora.entries import LABELS
from threadlab.learning.predictions import write_predictions
from threadlab.text.dictionary import known_words
from threadlab.text.lexicon import function_words
from threadlab.text.tokens import ngrams, words

HEAVIEST = 8
WORDED = re.compile(r"^(?:lexical/ngram|lexical/opening|opinion/ngram|similarity/only/\w+)/")


def describe(
    items: dict[str, Path], intents: str, shared: Path, statistics: Path, predictions: Path
) -> None:
    """Job: write a row of `statistics` for each data set in `items`, and some `predictions`.

    The predictions are the experiment `label_noise`, which treats the side rule as a prediction of
    what each poster meant, in the data set `intents`.
    """
    tables = {name: pd.read_parquet(file) for name, file in items.items()}
    copies = pd.read_parquet(shared)["dataset"].value_counts()
    pd.DataFrame(
        {
            "dataset": name,
            "pairs": len(table),
            "groups": table["group"].nunique(),
            **{label: (table["label"] == label).sum() for label in LABELS["agreement"]},
            "rule_none": by_rule_none(table).mean() if table["threaded"].all() else np.nan,
            "words": table["response"].str.split().map(len).median(),
            "shared": copies.get(name, 0),
        }
        for name, table in tables.items()
    ).to_parquet(statistics, index=False)
    stated = tables[intents].dropna(subset="meant")
    rows = stated[["group", "item", "fold"]].assign(
        experiment="label_noise",
        train=intents,
        test=intents,
        model="side_rule",
        seed=0,
        label=stated["meant"],
        prediction=stated["label"],
        score=1.0,
    )
    write_predictions([rows], "agreement", predictions)


def printable(features: Iterable[str], speakers: Iterable[str]) -> list[bool]:
    """Return whether each feature's name may be published.

    One that quotes text must consist of dictionary words, and hold the name of none of the
    `speakers`.
    """
    grammar = {word for listed in function_words().values() for word in listed}
    names = {" ".join(words(speaker)) for speaker in speakers} - grammar

    def harmless(feature: str) -> bool:
        if not WORDED.match(feature):
            return True
        tokens = words(WORDED.sub("", feature).replace("'", " '"))
        runs = (run for size in range(1, len(tokens) + 1) for run in ngrams(tokens, size))
        return all(len(word) < 3 or word in known_words() for word in tokens) and names.isdisjoint(
            runs
        )

    return list(map(harmless, features))


def weigh(
    items: dict[str, Path],
    features: dict[str, Path],
    tables: list[Path],
    groups: list[str],
    classifier: ClassifierSettings,
    weights: Path,
) -> None:
    """Job: write to `weights` the heaviest features of each class, for each data set in `items`.

    The model reads the `groups` of its `features`, and is trained on the whole data set. `tables`
    supplies the user names that must not be published.
    """
    speakers = pd.concat(
        pd.read_parquet(t / "utterances.parquet", columns=["speaker"]) for t in tables
    )
    parts = []
    for name, file in items.items():
        pairs = pd.read_parquet(file).assign(source=name).reset_index(names="row")
        examples = load_examples(pairs, {name: features[name]}, name)
        trainer = Trainer(examples, np.arange(len(pairs)), classifier)
        model, columns = trainer.model(groups), trainer.columns(groups)
        names = examples.names[trainer.scaling.columns[columns]]
        coefficients = model.coef_ if len(model.coef_) > 1 else [-model.coef_[0], model.coef_[0]]
        allowed = printable(names, speakers["speaker"].dropna().unique())
        for label, coefficient in zip(model.classes_, coefficients, strict=True):
            rows = pd.DataFrame(
                {"dataset": name, "label": label, "feature": names, "weight": coefficient}
            )
            parts.append(rows[allowed].nlargest(HEAVIEST, "weight"))
    pd.concat(parts).to_parquet(weights, index=False)
