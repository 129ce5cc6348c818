"""The paths that threadlab uses. Results, data and reports are relative to the working folder."""

import os
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow files; a checkout has them at its root.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
MODELS = PACKAGE / "applying/models"
RESULTS = Path("results")
SHARED = RESULTS / "shared"
NOTES = Path(".snakemake/threadlab")  # Our notes beside Snakemake's own. All can be made again.
REPORTS = Path("reports")


def local_or_bundled(name: str) -> Path:
    """The working folder's copy of a workflow file, or else the one that comes with threadlab."""
    return Path(name) if Path(name).exists() else WORKFLOW / name


def cache_root() -> Path:
    """Return the folder of cached work that outlives a job. All of it can be computed again."""
    return Path(os.environ.get("THREADLAB_CACHE", SHARED / "cache"))


def _cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))


def keep_caches_writable() -> None:
    """Where the home folder is read-only, have libraries keep their caches beside the workflow's.

    Snakemake and the hub's client fail otherwise. Call this before either is imported.
    """
    if (home := _cache_home()).is_absolute():  # An account may have no home folder at all.
        with suppress(OSError):
            home.mkdir(parents=True, exist_ok=True)
    if not os.access(home, os.W_OK):
        os.environ["XDG_CACHE_HOME"] = str(caches := cache_root().resolve() / "libraries")
        os.environ.setdefault("MPLCONFIGDIR", str(caches / "matplotlib"))


def user_cache_root() -> Path:
    """Return the cache of the commands that run in any folder. It never holds a user's text."""
    return Path(os.environ.get("THREADLAB_CACHE") or _cache_home() / "threadlab")
