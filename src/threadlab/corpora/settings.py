"""Where corpora come from, and how they are split."""

from pathlib import Path

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from threadlab.core.section import Section


class DataSettings(Section):
    remote: str | None
    """A DVC remote. A folder is used only if it exists; without one, the origins are."""
    files_url: str
    """Serves `<repository>/<commit>/<path>`."""
    archives_url: str
    """Serves `<repository>/archive/<commit>.tar.gz`."""
    convokit_url: str
    """Serves `<name>/<name>.zip`."""
    attempts: PositiveInt
    """Tries per download; each resumes the last."""
    pause: NonNegativeFloat
    """Seconds before the first retry; doubled for each later one."""

    def usable_remote(self) -> str | None:
        if self.remote is None or "://" in self.remote:
            return self.remote
        return str(Path(self.remote).resolve()) if Path(self.remote).is_dir() else None


class SplitSettings(Section):
    folds: int = Field(ge=2)
    """Test folds. One more such cut of each training side gives its validation part."""
    seed: NonNegativeInt
