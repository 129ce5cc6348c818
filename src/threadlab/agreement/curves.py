"""Learning curves: the same test pairs, with a growing share of the training pairs."""

from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.agreement.classifier import Trainer
from threadlab.agreement.examples import load_examples
from threadlab.agreement.plan import DATASETS
from threadlab.agreement.settings import ClassifierSettings, CurveSettings
from threadlab.agreement.training_sides import predicted, sides
from threadlab.core.progress import progress
from threadlab.learning.predictions import write_predictions


def run(
    train: str,
    pairs: list[Path],
    features: list[Path],
    shared: Path,
    curves: CurveSettings,
    classifier: ClassifierSettings,
    predictions: Path,
    sizes: Path,
) -> None:
    """Job: a seed orders the training pairs, so that each smaller sample is inside the larger."""
    parts, counted = [], []
    for side in progress(list(sides(train, load_examples(pairs, features), shared)), "sides"):
        for share in curves.shares:
            for seed in range(curves.seeds if share < 1 else 1):
                order = np.random.default_rng(seed).permutation(len(side.train))
                sample = side.train[np.sort(order[: max(2, round(share * len(order)))])]
                trainer = Trainer(sample, classifier)
                for name, test in side.tests.items():
                    groups = [
                        g for g in curves.groups if DATASETS[name].threads or g != "structure"
                    ]
                    where = {"train": train, "test": name, "model": f"share_{share:g}"}
                    answers = trainer.predict(groups, trainer.scale(test))
                    parts.append(predicted(test, fold=side.fold, seed=seed, **where, **answers))
                    counted.append(where | {"pairs": len(sample)})
    write_predictions((part.assign(experiment="curve") for part in parts), "agreement", predictions)
    mean_sizes = pd.DataFrame(counted).groupby(["train", "test", "model"], as_index=False).mean()
    mean_sizes.to_parquet(sizes, index=False)
