"""A throwaway DVC project, in which a corpus is checked before it is moved into place.

Each corpus has its own, so pulls share no lock, need no git, and cannot rewrite a pin.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from threadlab.corpora.fetching.pins import read_pins

# DVC merges in the user's global settings. Links into its cache would break when it is deleted.
CONFIG = """[core]
no_scm = true
analytics = false
check_update = false
[cache]
dir = cache
type = copy
"""


class Staging:
    """A temporary DVC project for the corpus that is to end up in the folder `target`."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self.root = target.parent.resolve() / ".staging" / target.name
        self.downloads = self.root / "downloads"  # Kept after a failure, for the next try.
        self.project = self.root / "project"
        self.folder = self.project / target.name
        shutil.rmtree(self.project, ignore_errors=True)
        (self.project / ".dvc").mkdir(parents=True)
        (self.project / ".dvc/config").write_text(CONFIG, encoding="utf-8")

    def dvc(self, *arguments: str, check: bool = True) -> bool:
        """Run DVC in the project, and say whether it succeeded."""
        environment = os.environ | {"DVC_SITE_CACHE_DIR": str(self.project / ".dvc/site")}
        command = [sys.executable, "-m", "dvc", *arguments]
        return not subprocess.run(
            command, cwd=self.project, env=environment, check=check, stdout=subprocess.DEVNULL
        ).returncode

    def pull(self, pin: dict[str, Any], remote: str) -> bool:
        """Pull the folder that `pin` describes from `remote`, and return whether that succeeded."""
        outs = {"outs": [pin | {"path": self.folder.name}]}
        (self.project / "corpus.dvc").write_text(yaml.safe_dump(outs), encoding="utf-8")
        self.dvc("remote", "add", "--default", "pinned", remote)
        self.dvc("remote", "modify", "pinned", "verify", "true")
        return self.dvc("pull", check=False)

    def fetched(self) -> set[str]:
        """The SHA-256 of each file that a pull brought, even if it failed to check them out."""
        files = (path for path in (self.project / ".dvc/cache").rglob("*") if path.is_file())
        return {hashlib.sha256(path.read_bytes()).hexdigest() for path in files}

    def pin(self) -> dict[str, Any]:
        """Return the `.dvc` entry that DVC computes for the staged folder."""
        self.dvc("add", self.folder.name)
        return read_pins(self.project / f"{self.folder.name}.dvc")[self.folder.name]

    def finish(self) -> None:
        """Move the folder into place in one step."""
        self.folder.rename(self.target)
        shutil.rmtree(self.root)
