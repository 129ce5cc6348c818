"""Naming another encoder: what it inherits, and when it is refused."""

import shutil
from pathlib import Path

import pytest

from threadlab.errors import ThreadlabError
from threadlab.registry.encoders import encoders_in
from threadlab.registry.parameters import DEFAULTS, load_settings
from threadlab.running import encoders

KEY = "derailment.hierarchical.encoder"
COMMIT = "c0" * 20


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def named(*assignments, scale="cpu"):
    return load_settings(scale, [f"{KEY}.{assignment}" for assignment in assignments])


@pytest.mark.parametrize(
    ("assignments", "revision", "layers"),
    [
        (["name=a/b"], None, None),
        (["name=a/b", "layers=6"], None, 6),
        (["layers=3", f"revision={COMMIT}", "name=a/b"], COMMIT, 3),
    ],
)
def test_another_encoder_has_only_the_revision_and_layers_given_for_it(
    assignments, revision, layers
):
    settings = named(*assignments)
    encoder = settings.derailment.hierarchical.encoder
    assert (encoder.revision, encoder.layers, encoder.max_tokens) == (revision, layers, 128)
    assert settings.beyond == load_settings().beyond
    assert named("name=FacebookAI/roberta-base") == load_settings()


@pytest.mark.parametrize(
    "text",
    [
        "derailment: {hierarchical: {encoder: {name: a/b}}}",
        DEFAULTS.read_text().replace("FacebookAI/roberta-base", "a/b"),
    ],
    ids=["a few keys", "a whole copy"],
)
def test_nor_does_one_in_a_local_file_inherit(text):
    Path("params.yaml").write_text(text)
    encoder = load_settings().derailment.hierarchical.encoder
    assert (encoder.name, encoder.revision, encoder.layers) == ("a/b", None, None)


def test_the_known_encoders_are_the_default_ones():
    found = {(encoder.name, encoder.revision) for _, encoder in encoders_in(load_settings())}
    assert found == set(encoders.KNOWN)


def test_an_encoder_that_can_only_be_frozen_has_no_tuned_model(tiny):
    config = Path(shutil.copytree(tiny.name, "other"), "config.json")
    config.write_text(config.read_text().replace('"bert"', '"mpnet"'))
    assert named("name=other").derailment.tuned.tests == []
    training = [f"{KEY}.name=other", "derailment.hierarchical.trainable_layers=1"]
    with pytest.raises(ThreadlabError, match="whole and frozen"):
        encoders.prepare_encoders(load_settings("sample", training))
