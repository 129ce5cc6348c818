"""Naming another encoder: what it inherits, how it is fetched, and when it is refused."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_api

from threadlab.errors import ThreadlabError
from threadlab.registry.encoders import encoders_in
from threadlab.registry.parameters import DEFAULTS, load_settings
from threadlab.running import encoders
from threadlab.text import hub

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


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        server, file = self.server, self.path.rpartition("/")[2]
        server.requests.append(self.path)
        if server.stalls and server.stalls in self.path:
            server.released.wait()
            self.send_error(404)
            return None
        if self.path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in server.files]
            body = json.dumps({"id": "a/b", "sha": COMMIT, "siblings": siblings}).encode()
        else:
            body = server.files[file]
        self.send_response(200)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD() or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def served(tiny, tmp_path, monkeypatch):
    """A hub on loopback that has the tiny encoder as a/b. It never answers the path `stalls`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {file.name: file.read_bytes() for file in Path(tiny.name).iterdir()}
        server.files["pytorch_model.bin"] = b"a pickle"
        server.requests, server.stalls, server.released = [], None, threading.Event()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(hf_api.api, "endpoint", url)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


def test_a_revision_is_resolved_once_and_then_the_hub_is_left_alone(served):
    encoders.prepare_encoders(named("name=a/b", scale="sample"))
    settings = named("name=a/b", scale="sample")
    assert settings.derailment.hierarchical.encoder.revision == COMMIT
    assert settings.derailment.tuned.tests
    assert not any("pytorch_model" in path for path in served.requests)
    served.requests.clear()
    encoders.prepare_encoders(settings)
    assert hub.locate("a/b", COMMIT).name == COMMIT
    assert not served.requests
    with pytest.raises(ThreadlabError, match=f"Cannot use 3.*{KEY}"):
        encoders.prepare_encoders(named("name=a/b", "layers=3", scale="sample"))


@pytest.mark.parametrize("path", ["/api/", "model.safetensors"])
def test_a_hub_that_stalls_gives_a_message(served, monkeypatch, path):
    monkeypatch.setattr(hub, "ANSWER_SECONDS" if path == "/api/" else "STALL_SECONDS", 1)
    served.stalls = path
    with pytest.raises(ThreadlabError, match=r"Cannot get the encoder a/b .* sent nothing"):
        hub.locate("a/b", COMMIT)
    assert hub.on_disk("a/b", COMMIT) is None


def test_a_model_with_only_pickled_weights_is_refused(served):
    del served.files["model.safetensors"]
    with pytest.raises(ThreadlabError, match="no weights in safetensors"):
        encoders.prepare_encoders(named("name=a/b", scale="sample"))
    assert len(served.requests) == 1


def test_an_encoder_that_can_only_be_frozen_has_no_tuned_model(tiny):
    config = Path(shutil.copytree(tiny.name, "other"), "config.json")
    config.write_text(config.read_text().replace('"bert"', '"mpnet"'))
    assert named("name=other").derailment.tuned.tests == []
    training = [f"{KEY}.name=other", "derailment.hierarchical.trainable_layers=1"]
    with pytest.raises(ThreadlabError, match="whole and frozen"):
        encoders.prepare_encoders(load_settings("sample", training))
