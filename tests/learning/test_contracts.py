"""What every model must do. A new entry is tested here without being named."""

import numpy as np
import pandas as pd
import pytest
from in_process import sample_run

from threadlab.corpora.schemas import validate
from threadlab.derailment import stored as forecasters
from threadlab.learning import files
from threadlab.learning.loop import Trial, assess
from threadlab.learning.model import Scorer
from threadlab.learning.predictions import schema
from threadlab.learning.stacking import stored as stacks

pytestmark = pytest.mark.slow

ENTRIES = {}
for part in sample_run().registry.parts:
    for model in part.models:
        if model.fit:
            ENTRIES.setdefault(
                f"{part.dataset.study}-{model.experiment}-{model.name}", (part, model)
            )

ROTATED = {"agree": "disagree", "disagree": "none", "none": "agree"}
SPOILERS = {
    "important": lambda labels: ~labels,
    "derails": lambda labels: ~labels,
    "label": lambda labels: labels.map(ROTATED),
    "meant": lambda labels: labels.map(ROTATED),
    "rating": lambda ratings: -ratings,
}


def every_entry(capable=lambda part, model: True):
    chosen = {name: entry for name, entry in ENTRIES.items() if capable(*entry)}
    assert chosen
    return pytest.mark.parametrize(("part", "model"), chosen.values(), ids=chosen)


def first_fold(sample, part, model):
    protocol = sample.bind(part.protocol)()
    trial = Trial(model.name, sample.bind(model.fit, model.encoders), model.experiment)
    return protocol, trial, next(protocol.folds())


def scores(trial, items, fold):
    """All the numbers that a model gives to the test rows of the first tested data set."""
    if (scorer := trial.scorers(items, fold, [0])[0]) is None:
        return None
    datasets = items["dataset"].to_numpy()[fold.test]
    found = scorer.score(fold.test[datasets == datasets[0]])
    return np.hstack(found) if isinstance(found, list) else np.asarray(found, dtype=float)


def sees_test_labels(trial, items, fold):
    spoilt = items.copy()
    for column in SPOILERS.keys() & set(items):
        spoilt.loc[fold.test, column] = SPOILERS[column](items.loc[fold.test, column])
    assert not spoilt.equals(items)
    return not np.array_equal(scores(trial, items, fold), scores(trial, spoilt, fold))


@every_entry()
def test_a_model_keeps_the_contract(sample, part, model, tmp_path):
    protocol, trial, fold = first_fold(sample, part, model)
    stored = tmp_path / "model.safetensors" if model.keeps else None
    rows, _ = assess(protocol, trial, fold, 0, *trial.scorers(protocol.items, fold, [0]), stored)
    if rows.empty:  # Only a candidate may lack an input, and none_rule needs the label none.
        assert model.experiment in ("beyond", "two_way")
        return
    validate(schema(part.dataset.study), rows, model.name)
    tested = protocol.items.iloc[fold.test]
    for (_, dataset), decided in rows.groupby(["experiment", "test"]):
        assert sorted(decided["item"]) == sorted(tested.loc[tested["dataset"] == dataset, "item"])
    # Two separate fits are compared, so this also shows that a seed fixes the result.
    assert not sees_test_labels(trial, protocol.items, fold)
    if model.keeps == "folds":
        assert forecasters.restore(stored)[1]["threshold"] is not None
    elif model.keeps == "final":
        assert stacks.restore(stored)[:2] == (part.dataset.study, part.dataset.name)


def reads_only_its_items(part, model):
    """Any other forecaster reads stored vectors, and tests/derailment checks its network."""
    folders = files.of(part.dataset, ""), "beyond/derailment/vectors/"
    needs = [file for file in model.fit.files() if str(file).startswith(folders)]
    return part.dataset.study == "derailment" and not needs and not model.encoders


@every_entry(reads_only_its_items)
def test_a_forecast_depends_on_no_later_comment(sample, part, model):
    protocol, trial, fold = first_fold(sample, part, model)
    items = protocol.items
    whole = trial.fit(items, fold, 0).score(fold.test)
    for kept in (1, 2):
        cut = [texts[:kept] if n in fold.test else texts for n, texts in enumerate(items["texts"])]
        early = trial.fit(items.assign(texts=cut), fold, 0).score(fold.test)
        for full, short in zip(whole, early, strict=True):
            np.testing.assert_allclose(full[:kept], short, atol=1e-6)


def test_a_model_that_peeks_at_test_labels_is_caught(sample):
    def peek(items, fold, seed):
        rate = items.groupby("group")["important"].transform("mean")
        return Scorer(lambda rows: rate.iloc[rows])

    protocol, _, fold = first_fold(sample, *ENTRIES["summarization-main-lead"])
    assert sees_test_labels(Trial("peek", peek), protocol.items, fold)


@pytest.mark.parametrize("study", ["summarization", "derailment", "agreement"])
def test_every_model_of_a_data_set_is_tested_on_the_same_items_and_folds(sample, study):
    [file] = sample.make(f"report/predictions/{study}.parquet")
    rows = pd.read_parquet(file).query("experiment == 'main'")
    assert {model.name for model in sample.registry.main_models(study)} == set(rows["model"])
    for _, tested in rows.groupby(["train", "test"]):
        by_model = tested.groupby(["model", "seed"])[["item", "fold", "label"]]
        assert len({frozenset(run.itertuples(False)) for _, run in by_model}) == 1
