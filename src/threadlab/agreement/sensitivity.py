"""Does ABCD's kind of *none* explain the published IAC figures?"""

from dataclasses import replace
from pathlib import Path

import pandas as pd
from scipy.sparse import vstack

from threadlab.agreement.baselines import baselines
from threadlab.agreement.classifier import Trainer
from threadlab.agreement.examples import Examples, load_examples
from threadlab.agreement.pairs import by_rule_none
from threadlab.agreement.settings import ClassifierSettings
from threadlab.agreement.training_sides import folds, predicted
from threadlab.core.progress import progress
from threadlab.learning.predictions import write_predictions


def labellings(rated: Examples, unrated: Examples) -> dict[str, Examples]:
    """Two other readings of *none*, both with the unrated root and same-author replies.

    `none_added` keeps every crowd label. `none_by_rule` is ABCD's reading: a root or same-author
    pair is *none* whatever its rating, and no other pair is.
    """
    pairs = pd.concat([rated.pairs, unrated.pairs], ignore_index=True)
    added = replace(rated, pairs=pairs, counts=vstack([rated.counts, unrated.counts], "csr"))
    ruled = by_rule_none(pairs)
    relabelled = replace(added, pairs=pairs.assign(label=pairs["label"].mask(ruled, "none")))
    return {"none_added": added, "none_by_rule": relabelled[ruled | (pairs["label"] != "none")]}


def run(
    pairs: list[Path],
    features: list[Path],
    models: dict[str, list[str]],
    classifier: ClassifierSettings,
    random_seeds: int,
    predictions: Path,
) -> None:
    """Job: cross-validation on IAC's post pairs under each labelling."""
    parts, both = [], load_examples(pairs, features, trained=2)
    for experiment, examples in labellings(*both.values()).items():
        for fold, train, tests in progress(list(folds(examples, {"iac": examples})), experiment):
            trainer, test = Trainer(train, classifier), tests["iac"]
            scaled = trainer.scale(test)
            rows = list(baselines(train, test, classifier, random_seeds, fold))
            rows += [
                predicted(test, model=m, **trainer.predict(g, scaled)) for m, g in models.items()
            ]
            parts.append(
                pd.concat(rows).assign(experiment=experiment, train="iac", test="iac", fold=fold)
            )
    write_predictions(parts, "agreement", predictions)
