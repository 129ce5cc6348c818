"""Fetching an encoder, from a hub on loopback."""

import hashlib
import json
import os
import re
import select
import socket
import socketserver
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_api

from threadlab.encoders import hub
from threadlab.errors import ThreadlabError
from threadlab.registry.parameters import load_settings
from threadlab.running import encoders

KEY = "derailment.hierarchical.encoder"
COMMIT = hashlib.sha1(b"a commit").hexdigest()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def named(*assignments, scale="cpu"):
    return load_settings(scale, [f"{KEY}.{assignment}" for assignment in assignments])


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
        if file.endswith(".safetensors"):  # As the real hub does, it offers weights through Xet.
            self.send_header("X-Xet-Hash", "ab" * 32)
            self.send_header("X-Xet-Refresh-Route", f"{constants.ENDPOINT}/api/xet-read-token")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def do_GET(self):
        body = self.do_HEAD() or b""
        for start in range(0, len(body), 1 << 14):
            self.wfile.write(body[start : start + (1 << 14)])
            time.sleep(self.server.pause)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def served(tiny, tmp_path, monkeypatch):
    """A hub on loopback that has the tiny encoder as a/b. It never answers the path `stalls`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = {file.name: file.read_bytes() for file in Path(tiny.name).iterdir()}
        server.files["pytorch_model.bin"] = b"a pickle"
        server.requests, server.stalls, server.released = [], None, threading.Event()
        server.pause, url = 0, f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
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


def test_a_download_that_is_slow_but_steady_is_waited_for(served, monkeypatch):
    monkeypatch.setattr(hub, "STALL_SECONDS", 2)
    served.files["model.safetensors"], served.pause = bytes(50 << 14), 0.1
    assert (hub.locate("a/b", COMMIT) / "model.safetensors").stat().st_size == 50 << 14
    assert not constants.HF_HUB_DISABLE_XET


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_damaged_file_in_the_cache_is_fetched_again(served, name):
    file = hub.locate("a/b", COMMIT) / name
    file.resolve().chmod(0o644)
    file.write_bytes(served.files[name][:-9] + bytes(9))
    assert (hub.locate("a/b", COMMIT) / name).read_bytes() == served.files[name]


class SocksProxy(socketserver.StreamRequestHandler):
    """Passes every SOCKS5 connection to the hub on loopback, whichever host was asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        self.server.asked.append(self.rfile.read1())
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(self.server.hub) as far:
            other = {self.request: far, far: self.request}
            while data := (ready := select.select(other, [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)


def elsewhere(*arguments, **variables):
    """Run Python with these variables, and none of our own about proxies, the hub or caches."""
    kept = {k: v for k, v in os.environ.items() if not re.search("(?i)proxy|^HF_|^XDG_|^MPL", k)}
    subprocess.run([sys.executable, *arguments], env=kept | variables, check=True)


def test_a_model_and_a_corpus_file_come_through_a_socks_proxy(served, tmp_path):
    fetching = f"""
from pathlib import Path
from threadlab.corpora.fetching.download import download
from threadlab.registry.parameters import load_settings
from threadlab.encoders.hub import locate
locate("a/b", "{COMMIT}")
download("{constants.ENDPOINT}/corpus/config.json", Path("file"), load_settings().data, "corpus")
"""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), SocksProxy) as proxy:
        proxy.hub, proxy.asked = served.server_address, []
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        address = f"socks5h://127.0.0.1:{proxy.server_address[1]}"
        places = {"HF_ENDPOINT": constants.ENDPOINT, "HF_HUB_CACHE": str(tmp_path / "hub")}
        try:
            elsewhere("-c", fetching, ALL_PROXY=address, **places)
        finally:
            proxy.shutdown()
    assert hub.on_disk("a/b", COMMIT)
    assert Path("file").read_bytes() == served.files["config.json"]
    assert len(proxy.asked) == len(served.requests)


@pytest.mark.slow
def test_the_workflow_fetches_and_runs_with_a_read_only_home(served, read_only_home):
    elsewhere(
        *("-m", "threadlab", "reproduce", "sample", "--name", "n", "--set", f"{KEY}.name=a/b"),
        *("--", f"results/shared/encoders/a_b_{COMMIT}"),
        HOME=read_only_home,
        HF_ENDPOINT=constants.ENDPOINT,
    )
    assert Path(f"results/shared/encoders/a_b_{COMMIT}").exists()


def test_a_model_with_only_pickled_weights_is_refused(served):
    del served.files["model.safetensors"]
    with pytest.raises(ThreadlabError, match="no weights in safetensors"):
        encoders.prepare_encoders(named("name=a/b", scale="sample"))
    assert len(served.requests) == 1
