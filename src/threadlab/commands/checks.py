"""The checks that `./reproduce test` runs: style, types, the workflow's lint and the tests."""

import subprocess
import sys
import tempfile
from pathlib import Path

from threadlab.core.places import WORKFLOW
from threadlab.encoders.hub import fetch
from threadlab.errors import ThreadlabError
from threadlab.registry.parameters import DEFAULTS, load_settings

CHECKS = [
    ["ruff", "check", ".", "reproduce"],
    ["ruff", "format", "--check", ".", "reproduce"],
    ["mypy", "src"],
    ["snakemake", "--lint", "--config", "scale=sample"],
]


def run_checks(pytest_arguments: list[str]) -> int:
    """Run every check, even after one fails, and raise an error that names those that failed."""
    if not (WORKFLOW / "tests").is_dir():
        raise ThreadlabError(
            "The tests are not installed with the package: run them in a checkout."
        )
    # The tests themselves never reach the hub, and those of the shipped models need their encoder.
    encoder = load_settings(file=DEFAULTS).beyond.encoder
    with tempfile.TemporaryDirectory() as scratch:
        fetch(encoder.name, encoder.revision, Path(scratch, "stamp"))
    failed = []
    for check in [*CHECKS, ["pytest", "-n", "2", "--dist", "loadfile", *pytest_arguments]]:
        print("$", *check, flush=True)
        if subprocess.run([sys.executable, "-m", *check], cwd=WORKFLOW, check=False).returncode:
            failed.append(check[0])
    if failed:
        raise ThreadlabError(f"Failed: {', '.join(failed)}.")
    return 0
