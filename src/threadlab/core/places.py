"""Where things are. Results, data and reports are relative to the working folder."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow files; a checkout has them at its root.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
MODELS = PACKAGE / "applying/models"
RESULTS = Path("results")
SHARED = RESULTS / "shared"
KNOWN_RUNS = Path(".snakemake/threadlab")  # Lost together with Snakemake's records of a run.
REPORTS = Path("reports")


def local_or_bundled(name: str) -> Path:
    """The working folder's copy of a workflow file, or else the one that comes with threadlab."""
    return Path(name) if Path(name).exists() else WORKFLOW / name


def cache_root() -> Path:
    """Where work that outlives a job is kept. Everything in it can be computed again."""
    return Path(os.environ.get("THREADLAB_CACHE", SHARED / "cache"))
