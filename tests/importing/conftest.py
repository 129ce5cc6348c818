"""Fixtures for reading threads. Every sample in this folder is model-written."""

import json
import logging
from pathlib import Path

import numpy as np
import pytest

from threadlab.applying.heads import Models
from threadlab.cli import main
from threadlab.encoders.pieces import Pieces
from threadlab.importing.comments import read_threads
from threadlab.importing.inputs import from_file


@pytest.fixture(autouse=True)
def remarks_reach_caplog(monkeypatch, caplog):
    for name, value in (("handlers", []), ("propagate", True)):
        monkeypatch.setattr(logging.getLogger("threadlab"), name, value)
    caplog.set_level(logging.INFO, "threadlab")


@pytest.fixture
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture
def read(tmp_path):
    """Save bytes, text or a JSON value under a name, and read its threads with any options."""

    def reading(content, name="my.csv", **options):
        if not isinstance(content, bytes | str):
            content = json.dumps(content, indent=1)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_threads(from_file(tmp_path / name, **options))

    return reading


@pytest.fixture
def no_encoder(monkeypatch):
    """Let the shipped models run on zero vectors, so that no test needs the model hub."""

    def encode(models, head, pieces):
        return Pieces.of(pieces, lambda texts: np.zeros((len(texts), 384), "f"))

    monkeypatch.setattr(Models, "encode", encode)


@pytest.fixture
def command(no_encoder, tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder, and return its status, its output and its remarks."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())
