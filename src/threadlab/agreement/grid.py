"""The grid: every model, trained on one data set and tested on each."""

from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.agreement.baselines import baselines
from threadlab.agreement.classifier import Trainer, select_groups
from threadlab.agreement.examples import load_examples
from threadlab.agreement.plan import dataset
from threadlab.agreement.settings import ClassifierSettings
from threadlab.agreement.training_sides import predicted, sides
from threadlab.core.progress import progress
from threadlab.corpora.settings import SplitSettings
from threadlab.learning.predictions import write_predictions


def run(
    experiment: str,
    train: str,
    pairs: list[Path],
    features: list[Path],
    models: dict[str, list[str]],
    selectable: list[str],
    classifier: ClassifierSettings,
    random_seeds: int,
    splits: SplitSettings,
    predictions: Path,
    selected: Path,
    shared: Path | None = None,
) -> None:
    """Job: one row of the grid; `two_way` leaves out the *none* pairs on both sides.

    Without threads on either side, `all` and `best` go without structure, and the other models
    that need it are not run.
    """
    datasets = load_examples(pairs, features)
    if experiment == "two_way":
        datasets = {name: own[own.pairs["label"] != "none"] for name, own in datasets.items()}
    parts, choices = [], []
    for side in progress(list(sides(train, datasets, shared)), "training sides"):
        trainer, best = Trainer(side.train, classifier), {}
        for name, test in side.tests.items():
            threads = dataset(train).threads and dataset(name).threads
            absent = set() if threads else {"structure"}
            if threads not in best:
                candidates = [group for group in selectable if group not in absent]
                best[threads] = select_groups(side.train, candidates, classifier, splits)
            where: dict[str, Any] = {
                "experiment": experiment,
                "train": train,
                "test": name,
                "fold": side.fold,
            }
            choices += [where | {"group": group} for group in best[threads]]
            scaled = trainer.scale(test)
            rows = list(baselines(side.train, test, classifier, random_seeds, side.fold))
            for model, groups in (models | {"best": best[threads]}).items():
                usable = [group for group in groups if group not in absent]
                if usable == groups or model == "all":
                    rows.append(predicted(test, model=model, **trainer.predict(usable, scaled)))
            parts += [own.assign(**where) for own in rows]
    write_predictions(parts, "agreement", predictions)
    pd.DataFrame(choices).to_parquet(selected, index=False)
