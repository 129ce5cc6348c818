"""Baselines that read no more of a pair than its length and its place in the thread."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from threadlab.agreement.classifier import decide, regress
from threadlab.agreement.examples import Examples
from threadlab.agreement.pairs import by_rule_none
from threadlab.agreement.settings import ClassifierSettings
from threadlab.agreement.training_sides import predicted


def baselines(
    train: Examples, test: Examples, settings: ClassifierSettings, seeds: int, fold: int
) -> Iterator[pd.DataFrame]:
    """`majority`, `length`, `random` and, where it applies, `none_rule`."""
    labels = train.pairs["label"]
    yield predicted(test, model="majority", prediction=labels.mode()[0], score=1.0)
    known, asked = (np.log1p(own.pairs[["response"]].map(len)) for own in (train, test))
    yield predicted(test, model="length", **decide(regress(known, labels, settings), asked))
    classes = sorted(set(labels))
    for seed in range(seeds):
        random = np.random.default_rng([seed, fold + 1])
        guess = random.choice(classes, len(test))
        yield predicted(test, model="random", seed=seed, prediction=guess, score=1 / len(classes))
        if "none" in classes and "depth" in test.pairs:
            # ABCD's own definition of *none*, and a coin toss for the rest.
            none, toss = by_rule_none(test.pairs), random.choice(["agree", "disagree"], len(test))
            guess, score = np.where(none, "none", toss), np.where(none, 1.0, 0.5)
            yield predicted(test, model="none_rule", seed=seed, prediction=guess, score=score)
