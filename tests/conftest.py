import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import settings as hypothesis_settings
from in_process import Sample

from threadlab.core.calls import Call
from threadlab.corpora.catalogue import CORPORA
from threadlab.corpora.sample import writer
from threadlab.corpora.validation import write_tables
from threadlab.registry.parameters import load_settings

ROOT = Path(__file__).parents[1]

# Tests run side by side, on data too small to gain from threads, and never reach the model hub.
os.environ |= {"OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1", "NO_PROXY": "127.0.0.1"}
hypothesis_settings.register_profile(
    "quick", derandomize=True, max_examples=40, deadline=None, database=None
)
hypothesis_settings.load_profile("quick")


@pytest.fixture(autouse=True)
def separate_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("THREADLAB_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def read_only_home(tmp_path_factory):
    """A home folder in which not even root can make anything, since it is a link to nowhere."""
    (home := tmp_path_factory.mktemp("user") / "home").symlink_to("nowhere")
    return str(home)


@pytest.fixture(scope="session")
def params():
    """The settings of the sample scale."""
    return load_settings("sample")


@pytest.fixture(scope="session")
def raw(tmp_path_factory):
    """A sample corpus's files, by name."""
    folder = tmp_path_factory.mktemp("raw")

    def written(corpus):
        if not (folder / corpus).exists():
            writer.write(corpus, Call(CORPORA[corpus].sample), folder / corpus)
        return folder / corpus

    return written


@pytest.fixture(scope="session")
def tables(raw, tmp_path_factory):
    """A sample corpus's validated tables, by name."""
    folder = tmp_path_factory.mktemp("tables")

    def validated(corpus):
        if not (folder / corpus).exists():
            entry = CORPORA[corpus]
            write_tables(entry.reader, raw(corpus), folder / corpus, dict(entry.layout))
        return folder / corpus

    return validated


@pytest.fixture(scope="session")
def sample_root(tmp_path_factory):
    return tmp_path_factory.mktemp("sample")


@pytest.fixture
def sample(sample_root, monkeypatch):
    """The sample run, made in this process as far as tests ask for it. Change none of its files."""
    monkeypatch.chdir(sample_root)
    return Sample()


@pytest.fixture(scope="session")
def tiny(params, tmp_path_factory):
    """The settings of a tiny encoder."""
    from threadlab.corpora.sample.encoder import build

    folder = tmp_path_factory.mktemp("encoder")
    build(folder)
    changes = {"name": str(folder), "precision": "fp32"}
    return params.derailment.hierarchical.encoder.model_copy(update=changes)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, unquote(self.path)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.requests.append((path, start))
        fault = server.faults[path].pop(0) if server.faults.get(path) else None
        if isinstance(fault, tuple):
            self.send_response(fault[0])
            for header in fault[1].items():
                self.send_header(*header)
            self.end_headers()
            return
        if path not in server.files or isinstance(fault, int):
            self.send_error(fault or 404)
            return
        start = 0 if fault == "whole" else start
        body = server.files[path][start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(params):
    """Serves `files` on loopback. Each of a path's `faults` spoils one request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.files, own.faults, own.requests = {}, {}, []
        url = f"http://127.0.0.1:{own.server_port}"
        addresses = {"files_url": url, "archives_url": url, "convokit_url": url}
        own.data = params.data.model_copy(update={"remote": None, "pause": 0, **addresses})
        threading.Thread(target=own.serve_forever, args=(0.01,), daemon=True).start()
        yield own
        own.shutdown()
