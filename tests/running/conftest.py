import os
import re
import shutil
import subprocess
import sys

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

    def threadlab(self, *arguments, fails=False):
        """What the command printed."""
        environment = os.environ | {
            "PYTHONPATH": str(self.path / "src"),
            "CUDA_VISIBLE_DEVICES": "",
        }
        environment.pop("THREADLAB_CACHE", None)
        command = [sys.executable, "-m", "threadlab", *arguments]
        done = subprocess.run(
            command,
            cwd=self.path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def planned(self, *arguments, targets=()):
        """The jobs that a run would start, named as their logs are."""
        printed = self.threadlab("reproduce", *arguments, "--", "-n", *targets)
        return set(re.findall(r"log: results/[^/]+/logs/(\S+)\.log", printed))


@pytest.fixture
def checkout(root, tmp_path):
    return Checkout(root, tmp_path)


@pytest.fixture(scope="session")
def finished(root, tmp_path_factory):
    """A checkout in which the sample has run."""
    own = Checkout(root, tmp_path_factory.mktemp("sample"))
    own.threadlab("reproduce", "sample")
    return own
