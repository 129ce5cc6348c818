"""Finding results that are no longer as their job left them, so that the job runs again.

Snakemake goes by times of modification, and so takes an edited or emptied file for a fresh one.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from threadlab.core.digests import content_digest, lines_digest, signature
from threadlab.core.places import KNOWN_RUNS
from threadlab.core.writing import write_whole
from threadlab.running.receipts import Receipt, read_receipt, receipt_file


class Integrity:
    """Checks the outputs in the folder of one `run` against their receipts."""

    def __init__(self, run: Path) -> None:
        self.run, self._notes = run, KNOWN_RUNS / ".checked" / run.name
        self._receipts: dict[str, Receipt | None] = {}
        self._altered: dict[str, list[str]] = {}

    def receipt(self, job: str) -> Receipt | None:
        """Return the receipt of a `job`, or None, as it was when it was first asked for."""
        if job not in self._receipts:
            self._receipts[job] = read_receipt(receipt_file(self.run, job))
        return self._receipts[job]

    def altered(self, job: str, outputs: Iterable[str]) -> list[str]:
        """Return those `outputs` of a `job` that were edited or deleted, or have no receipt.

        The first answer stands, since a job's outputs come and go while it runs.
        """
        if job not in self._altered:
            receipt = self.receipt(job)
            # Any run may make the shared files anew, and their digests are in later jobs' keys.
            own = [path for path in outputs if Path(path).is_relative_to(self.run)]
            digests = self._digests(job, own)
            expected = receipt.made if receipt else {}
            self._altered[job] = [path for path in own if digests.get(path) != expected.get(path)]
        return self._altered[job]

    def _digests(self, job: str, paths: list[str]) -> dict[str, str]:
        """Return the digest of each path that exists. Only a file that was written to is read."""
        note, known = self._notes / f"{job}.json", {}
        with suppress(FileNotFoundError, ValueError):
            known = json.loads(note.read_bytes())
        states = {path: signature(Path(path), strict=True) for path in paths if Path(path).exists()}
        found = {state: known.get(state) or content_digest(Path(p)) for p, state in states.items()}
        if found and found != known:
            with suppress(OSError):  # Someone else's results can be read, though more slowly.
                write_whole(note, json.dumps(found).encode())
        return {path: found[state] for path, state in states.items()}

    def repair_mark(self, job: str, outputs: Iterable[str], asked: str, stale: bool) -> str:
        """Return a text that changes each time that a job's `outputs` are found `stale`.

        It is a parameter of the job, so that Snakemake then reruns it and all that depends on it.
        Each request, `asked`, has its own, so a change that is undone before a run costs nothing.
        """
        mark = self._notes / f"{job}.{lines_digest([asked])[:16]}.repair"
        if stale:
            files = (*map(Path, outputs), receipt_file(self.run, job))
            states = [signature(file, strict=True) for file in files]
            write_whole(mark, lines_digest(states)[:16].encode())
        return mark.read_text("utf-8") if mark.exists() else ""
