"""What users have stored still opens, and a model keeps the precision that it was trained on.

`format1` holds models of the sample run at b6a90ad, their encoder, and the scores that that
version gave them on `threads.csv`. Its `predictions` are a few groups of that version's reports.
`format2` and `format3` hold the same for the exported models of 9c3bf1b and 366b9f9, which were
written and scored with those commits' libraries, on the encoder in `format1`.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch
from sklearn.feature_extraction import FeatureHasher

from threadlab import applying, cli
from threadlab.corpora.entries import STUDIES
from threadlab.derailment import stored as forecasters
from threadlab.derailment.models.network import Hierarchical
from threadlab.derailment.models.objective import prefix_scores
from threadlab.derailment.settings import Recipe
from threadlab.encoders.encoder import Encoder
from threadlab.encoders.frozen import FrozenEncoder
from threadlab.learning import files
from threadlab.learning.stacking.blocks import BUCKETS, hashed
from threadlab.learning.stacking.stored import restore, store
from threadlab.running.predictions import find_predictions
from threadlab.text.tokens import ngrams

OLD = Path(__file__).parent / "format1"
SCORES = json.loads((OLD / "scores.json").read_text())
HEAVY = {"torch", "transformers", "onnx", "sklearn", "pandera", "nltk", "requests", "httpx2"}


@pytest.mark.parametrize("release", ["format1", "format2", "format3"])
@pytest.mark.parametrize(
    ("function", "options"), [("forecast", {}), ("agreement", {}), ("summarize", {"sentences": 99})]
)
def test_an_exported_model_gives_its_old_scores(release, function, options, monkeypatch):
    monkeypatch.chdir(OLD)
    rows = getattr(applying, function)(
        "threads.csv", model=OLD.with_name(release) / "models", **options
    )
    expected = json.loads((OLD.with_name(release) / "scores.json").read_text())[function]
    assert list(rows["score"]) == pytest.approx(expected, abs=1.01e-4)


@pytest.mark.parametrize("name", ["hierarchical_full", "hierarchical_full_tuned"])
def test_a_forecaster_of_format_1_gives_its_old_scores(name, monkeypatch):
    monkeypatch.chdir(OLD)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    weights, facts = forecasters.restore(OLD / f"forecasters/{name}.safetensors")
    recipe, texts = Recipe(**facts["settings"]), list(pd.read_csv("threads.csv")["text"])
    assert recipe.encoder.precision == "fp32"
    if recipe.trainable_layers:
        encoder = Encoder(recipe.encoder, recipe.trainable_layers)
        inputs = encoder.states(texts)
    else:
        encoder, inputs = None, torch.from_numpy(FrozenEncoder(recipe.encoder).embed(texts))
    model = Hierarchical(32, recipe.network, encoder)
    model.load_state_dict(weights, strict=False)
    [scores] = prefix_scores(model.eval(), [inputs])
    assert list(scores) == pytest.approx(SCORES[name], abs=1e-5)


@pytest.mark.parametrize("study", STUDIES)
def test_the_first_releases_predictions_open_whole_and_can_be_compared(study, tmp_path):
    file, table = str(OLD / f"predictions/{study}.parquet"), tmp_path / "compared.csv"
    rows = pd.read_parquet(file)
    pd.testing.assert_frame_equal(find_predictions(file).read(study), rows)
    rows.assign(prediction=rows["label"]).to_parquet(perfect := tmp_path / "perfect.parquet")
    assert cli.main(["compare", file, str(perfect), "-o", str(table)]) == 0
    [found] = pd.read_csv(table).itertuples()
    right = (rows["prediction"] == rows["label"]).mean()
    assert (found.study, found.other) == (study, 1)
    assert found.same_decisions == pytest.approx(right, abs=1e-3)
    assert found.difference < 0


def test_words_are_hashed_to_the_columns_that_stored_models_read():
    texts = [["the", "bus", "the", "bus"], [], ["é", "字", "🙂", "?"]]
    hasher = FeatureHasher(BUCKETS, input_type="string", alternate_sign=False)
    expected, found = hasher.transform(w + ngrams(w, 2) for w in texts), hashed(texts)
    assert found.dtype == expected.dtype
    assert not (found != expected).nnz


@pytest.mark.slow
def test_new_models_record_the_precision_of_the_job_that_encoded(sample):
    dataset = sample.registry.corpora.datasets["iac_spans"]
    folder = "derailment/wiki_validation/models/hierarchical_base"
    exported, models = sample.make(files.exported(dataset), folder)
    used = FrozenEncoder(sample.run.settings.beyond.encoder).settings
    assert used.precision != "auto"
    assert restore(exported).encoder == used
    facts = forecasters.restore(models / "seed-0-fold-0.safetensors")[1]
    assert facts["settings"]["encoder"]["precision"] == used.precision


def test_the_precision_is_that_of_the_vectors_and_not_of_the_job_that_stores(tiny, tmp_path):
    tiny.at("bf16").record(tmp_path)
    assert tiny.at("auto").as_used(tmp_path) == tiny.at("bf16")


def test_commands_at_int8_keep_only_the_export_and_then_import_nothing_heavy(tmp_path):
    models = shutil.copytree(OLD, tmp_path / "run") / "models"
    for file in models.iterdir():
        head = restore(file)
        store(head._replace(encoder=head.encoder.at("int8")), file)
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "caches")}
    del environment["THREADLAB_CACHE"]
    (working := tmp_path / "elsewhere").mkdir()

    def imported(command):
        words = [command, OLD / "threads.csv", "--model", models]
        run = [sys.executable, "-X", "importtime", "-m", "threadlab", *words]
        done = subprocess.run(run, cwd=working, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    assert "torch" in imported("forecast")
    for command in ("forecast", "summarize", "agreement"):
        assert not imported(command) & HEAVY
    assert [folder.name for folder in (tmp_path / "caches/threadlab").iterdir()] == ["exports"]
    assert not list(working.iterdir())
