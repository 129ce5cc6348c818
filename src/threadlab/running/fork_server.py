"""A process that imports the large libraries once, and forks a copy of itself for each job.

The sample's jobs are so short that importing pandas, scikit-learn and torch would take most of
their time. Other scales do not use the server, because Snakemake cannot measure the memory of a
job that is not its own child.
"""

import gc
import importlib
import json
import os
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from threadlab.core.places import PACKAGE
from threadlab.core.source import source_digest
from threadlab.running import execution

LIBRARIES = (
    "pandas pyarrow.dataset pyarrow.parquet pandera.pandas scipy.stats sklearn.ensemble "
    "sklearn.feature_extraction.text sklearn.linear_model sklearn.svm textblob.en torch._dynamo "
    "transformers.models.bert.modeling_bert"
).split()
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@contextmanager
def fork_server() -> Iterator[dict[str, str]]:
    """Run the server, and yield the environment variable by which jobs find it."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path := f"{folder}/jobs")
        listener.listen()
        command = [sys.executable, "-m", __name__, str(listener.fileno())]
        with subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | ONE_THREAD,
        ) as server:
            listener.close()
            try:
                yield {"THREADLAB_FORK_SERVER": path}
            finally:
                server.kill()


def _die_after(wait: Callable[[], object]) -> None:
    """Kill this process once `wait` returns, which it does when the other end has gone."""

    def watch() -> None:
        wait()
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


class _Job(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        self.server.socket.close()  # type: ignore[attr-defined]
        for received, standard in zip(socket.recv_fds(self.request, 1, 2)[1], (1, 2), strict=True):
            os.dup2(received, standard)
        arguments, environment = json.loads(self.rfile.readline())
        os.environ.update(environment)
        _die_after(lambda: self.request.recv(1))
        status = execution.main(arguments)
        sys.stdout.flush()
        self.wfile.write(bytes([status]))


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    max_children = 1024


def serve(descriptor: int) -> None:
    """Serve jobs on an open socket, until the launcher closes this process's standard input."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _die_after(lambda: os.read(0, 1))
    gc.disable()
    for name in (*LIBRARIES, "threadlab.learning.loop"):
        importlib.import_module(name)
    sources = (file.relative_to(PACKAGE.parent).with_suffix("") for file in PACKAGE.rglob("*.py"))
    source_digest(*(".".join(source.parts) for source in sources))  # Each file is parsed once.
    gc.freeze()
    server = _Server("", _Job, bind_and_activate=False)
    server.socket = socket.socket(fileno=descriptor)
    server.serve_forever()


if __name__ == "__main__":
    serve(int(sys.argv[1]))
