"""What the claims rest on: each model is what its name says, and learns nothing from test rows.

Each model is fitted on the sample's first fold with one seed. So two models that differ in one
respect give the same scores if, and only if, that respect is ignored.
"""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from threadlab.derailment.stored import restore
from threadlab.learning.loop import Trial

pytestmark = pytest.mark.slow

TOPIC, WIKI, DEBATES = "gun_control", "wiki_validation", "createdebate"
NONSENSE = "zebra " * 9


class Wired:
    """The model `experiment/name` on a data set, with the arguments that the workflow gives it."""

    def __init__(self, sample, dataset, name):
        registry, name = sample.registry, name if "/" in name else f"main/{name}"
        dataset = registry.corpora.datasets[dataset]
        [entry] = (m for m in registry.models(dataset) if f"{m.experiment}/{m.name}" == name)
        protocol = sample.bind(entry.protocol or registry.protocol(dataset))()
        self.items, self.fold = protocol.items, next(protocol.folds())
        self.function = sample.bind(entry.fit, entry.encoders)
        self.arguments = self.function.keywords

    def fit(self, items=None, **changes):
        trial = Trial("", partial(self.function, **changes))
        return trial.scorers(self.items if items is None else items, self.fold, [0])[0]


def scores(scorer, rows):
    found = scorer.score(rows)
    return np.concatenate(found) if isinstance(found, list) else np.asarray(found).ravel()


@pytest.mark.parametrize(
    ("dataset", "first", "second"),
    [
        (TOPIC, "svm_features", "svm_embeddings"),
        (TOPIC, "svm_embeddings", "svm_embeddings_glove"),
        (TOPIC, "bilstm", "bilstm_glove"),
        (TOPIC, "bilstm", "cnn_bilstm"),
        (TOPIC, "bilstm", "bilstm_features"),
        (TOPIC, "bilstm_features", "bilstm_features_coreference"),
        (TOPIC, "ablation/all", "ablation/sentence_only"),
        (TOPIC, "ablation/all", "ablation_coreference/all"),
        (WIKI, "hierarchical_base", "alpha/alpha_0"),
        (WIKI, "hierarchical_multi", "alpha/alpha_0"),
        (WIKI, "hierarchical_multi", "alpha/alpha_0.9"),
        (WIKI, "hierarchical_multi", "hierarchical_full"),
        (WIKI, "hierarchical_multi", "truncation/hierarchical_multi"),
        (WIKI, "hierarchical_multi", "recurrent/gru"),
        *(
            (WIKI, f"training/{name}_contexts", f"training/{name}_prefixes")
            for name in ("bag_of_words", "handcrafted", "concatenation")
        ),
        (DEBATES, "response", "structure"),
        (DEBATES, "structure", "structure_accommodation"),
        (DEBATES, "curve/share_0.5", "curve/share_1"),
    ],
)
def test_models_that_a_claim_contrasts_differ(sample, dataset, first, second):
    models = [Wired(sample, dataset, name) for name in (first, second)]
    rows = models[0].fold.validation
    assert not np.allclose(*(scores(model.fit(), rows) for model in models), atol=1e-6, rtol=0)


def test_craft_on_contexts_and_on_prefixes_differ(sample):
    # The sample fills one batch, and AdamW's first step shows only the signs of a gradient.
    found = []
    for kind in ("contexts", "prefixes"):
        model = Wired(sample, WIKI, f"training/craft_{kind}")
        given = model.arguments["settings"]
        steps = given.training.model_copy(update={"batch_size": 4})
        scorer = model.fit(settings=given.model_copy(update={"training": steps}))
        found.append(scores(scorer, model.fold.validation))
    assert not np.allclose(*found, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("dataset", "name"),
    [
        (TOPIC, "cnn_bilstm_features"),
        (WIKI, "hierarchical_base"),
        (WIKI, "hierarchical_full"),
        (WIKI, "training/concatenation_contexts"),
        (WIKI, "recurrent/gru"),
    ],
)
def test_a_seed_that_is_trained_in_a_group_is_the_one_that_is_trained_alone(sample, dataset, name):
    model = Wired(sample, dataset, name)
    trial, rows = Trial("", model.function), model.fold.test
    group = [scores(one, rows) for one in trial.scorers(model.items, model.fold, [0, 1])]
    for seed, found in enumerate(group):
        [alone] = trial.scorers(model.items, model.fold, [seed])
        assert found == pytest.approx(scores(alone, rows), abs=1e-3)
    assert group[0] != pytest.approx(group[1], abs=1e-2)


@pytest.mark.parametrize(
    ("name", "settings", "start", "file", "rescales"),
    [
        ("hierarchical_full", "recipe", "pretrained", "seed-0-fold-0.safetensors", True),
        ("hierarchical_full_tuned", "recipe", "trained", "seed-0-fold-0.safetensors", False),
        ("training/craft_prefixes", "settings", "pretrained", "", False),
    ],
)
def test_a_forecaster_that_learns_nothing_more_has_the_weights_that_it_starts_from(
    sample, tmp_path, name, settings, start, file, rescales
):
    model = Wired(sample, WIKI, name)
    given = model.arguments[settings]
    still = given.training.model_copy(update={"learning_rate": 0, "encoder_learning_rate": 0})
    model.fit(**{settings: given.model_copy(update={"training": still})}).store(tmp_path / "m", 0)
    before, after = restore(model.arguments[start] / file)[0], restore(tmp_path / "m")[0]
    changed = {key for key, value in before.items() if not value.equal(after[key])}
    assert changed == ({"centre", "spread"} if rescales else set())


def spoilt_items(items, rows):
    """Return `items` with other labels and other words at `rows`."""
    changes = {
        "important": lambda label: not label,
        "derails": lambda label: not label,
        "label": lambda label: "none" if label == "agree" else "agree",
        "texts": lambda texts: np.array([NONSENSE] * len(texts), object),
    }
    spoilt = set(rows)
    return items.assign(
        **{
            name: [change(value) if n in spoilt else value for n, value in enumerate(items[name])]
            for name, change in changes.items()
            if name in items
        }
    )


def spoilt_inputs(model, folder):
    """Return arguments for `model` whose features or vectors are others at the test rows."""
    tested = np.isin(np.arange(len(model.items)), model.fold.test)
    match model.arguments:
        case {"features": dict(files)}:
            own = model.fold.trained_on
            stored = dict(np.load(files[own]))
            rows = model.items["row"][tested & (model.items["source"] == own)]
            is_tested = np.isin(np.arange(len(stored["indptr"]) - 1), rows)
            stored["data"][np.repeat(is_tested, np.diff(stored["indptr"]))] += 9
            np.savez(folder / "features.npz", **stored)
            return {"features": files | {own: folder / "features.npz"}}
        case {"features": [file] | (Path() as file)}:
            table, copy = pd.read_parquet(file), folder / "features.parquet"
            table.loc[tested, table.select_dtypes("number").columns] += 9
            table.to_parquet(copy)
            return {"features": copy if file is model.arguments["features"] else [copy]}
        case {"vectors": Path() as file}:
            stored = load_file(file)
            stored["vectors"][np.repeat(tested, model.items["texts"].map(len))] += 9
            with safe_open(file, "np") as opened:
                save_file(stored, folder / "vectors", opened.metadata())
            return {"vectors": folder / "vectors"}
    return {}


@pytest.mark.parametrize(
    ("dataset", "name"),
    [
        (TOPIC, "svm_features"),
        (TOPIC, "bilstm_features"),
        (WIKI, "hierarchical_base"),
        (WIKI, "hierarchical_full"),
        (WIKI, "hierarchical_full_tuned"),
        *(
            (WIKI, f"training/{name}_prefixes")
            for name in ("length", "bag_of_words", "handcrafted", "craft", "concatenation")
        ),
        (DEBATES, "all"),
        (DEBATES, "best"),
        (DEBATES, "none_rule_ngram"),
        (DEBATES, "curve/share_0.5"),
    ],
)
def test_a_model_reads_the_test_rows_but_learns_nothing_from_them(sample, tmp_path, dataset, name):
    model = Wired(sample, dataset, name)
    fold, plain = model.fold, model.fit()
    expected = [scores(plain, rows) for rows in (fold.validation, fold.test)]
    spoilt = model.fit(spoilt_items(model.items, fold.test), **spoilt_inputs(model, tmp_path))
    assert scores(spoilt, fold.validation) == pytest.approx(expected[0], abs=1e-6)
    assert scores(spoilt, fold.test) != pytest.approx(expected[1], abs=1e-6)
