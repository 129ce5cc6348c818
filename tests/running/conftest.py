import os
import re
import resource
import shutil
import subprocess
import sys
from functools import partial

import pytest

COPIED = ["src", "workflow", "Snakefile", "params.yaml", "data.dvc", "environment.yml"]


class Checkout:
    """A copy of the project, in a path with spaces and with no corpora beside it."""

    def __init__(self, root, folder):
        self.path = folder / "my checkout"
        self.path.mkdir()
        for name in COPIED:
            (shutil.copytree if (root / name).is_dir() else shutil.copy)(
                root / name, self.path / name
            )

    def start(self, *arguments, path="", file_bytes=None, **variables):
        """The command, in a process group of its own. No file may grow past `file_bytes`."""
        own = {"PYTHONPATH": f"{self.path / 'src'}:{path}".rstrip(":"), "CUDA_VISIBLE_DEVICES": ""}
        environment = os.environ | own | variables
        environment.pop("THREADLAB_CACHE", None)
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
        return subprocess.Popen(
            [sys.executable, "-m", "threadlab", *arguments],
            cwd=self.path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=limit if file_bytes else None,
        )

    def threadlab(self, *arguments, fails=False, **variables):
        """What the command printed."""
        process = self.start(*arguments, **variables)
        printed = process.communicate()[0]
        assert bool(process.returncode) == fails, printed
        return printed

    def planned(self, *arguments, targets=()):
        """The jobs that a run would start, named as their logs are."""
        printed = self.threadlab("reproduce", *arguments, "--", "-n", *targets)
        return set(re.findall(r"log: results/[^/]+/logs/(\S+)\.log", printed))


@pytest.fixture(scope="session")
def new_checkout(root, tmp_path_factory):
    return lambda: Checkout(root, tmp_path_factory.mktemp("checkout"))


@pytest.fixture
def checkout(new_checkout):
    return new_checkout()


@pytest.fixture(scope="session")
def finished(new_checkout, read_only_home):
    """A checkout in which the sample has run, with a home folder that cannot be written to."""
    own = new_checkout()
    own.threadlab("reproduce", "sample", HOME=read_only_home, XDG_CACHE_HOME="")
    return own
