"""Where things are. Results, data and reports are relative to the working folder."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow files; a checkout has them at its root.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
MODELS = PACKAGE / "applying/models"
RESULTS = Path("results")
SHARED = RESULTS / "shared"
KNOWN_RUNS = Path(".snakemake/threadlab")  # Lost together with Snakemake's records of a run.
REPORTS = Path("reports")


def own_or_bundled(name: str) -> Path:
    """The working folder's copy of a workflow file, if it has one."""
    return Path(name) if Path(name).exists() else WORKFLOW / name
