"""Did this run reproduce the accepted one?"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.evaluation.bootstrap import Cell
from threadlab.progress import log

ROUNDING = 1.5e-4  # Scores are stored to four places.
ROWS_PRINTED = 15


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def differences(scores: pd.DataFrame, expected: pd.DataFrame, exact: bool) -> pd.DataFrame:
    """Every cell of either run, with a status: `same`, `close`, `differs`, `missing` or `new`."""
    keys = list(Cell._fields)
    both = expected.merge(scores, "outer", keys, suffixes=("_expected", ""))
    table = both[keys].assign(
        expected=both["value_expected"],
        value=both["value"],
        difference=(both["value"] - both["value_expected"]).round(4),
        tolerance=0.0 if exact else both["tolerance_expected"],
    )
    compared = ["value", "low", "high"] if exact else ["value"]
    gap = pd.concat([(both[c] - both[f"{c}_expected"]).abs() for c in compared], axis=1).max(axis=1)
    table["status"] = np.select(
        [
            table["value"].isna(),
            table["expected"].isna(),
            gap <= ROUNDING,
            gap <= table["tolerance"] + ROUNDING,
        ],
        ["missing", "new", "same", "close"],
        "differs",
    )
    return table


def compare(scores: Path, expected: Path, exact: bool, comparison: Path) -> None:
    """Job: the whole comparison, as a table."""
    differences(_read(scores), _read(expected), exact).to_csv(comparison, index=False)


def verify(
    study: str,
    comparison: Path,
    claims: Path,
    expected_claims: Path,
    beside: Path,
    expected_beside: Path,
    exact: bool,
    stamp: Path,
) -> None:
    """Job: say what differs, and fail if the parameters are the accepted run's and a score does.

    A verdict near its threshold can turn on noise, so it fails only a rebuild, which is `exact`.
    """
    table = _read(comparison)
    counts = ", ".join(f"{n} {status}" for status, n in table["status"].value_counts().items())
    lines = [f"{study}, against reports/: {counts}. Every score is in {comparison}."]
    off = table[~table["status"].isin(["same", "close"])]
    if len(off):
        worst = off.sort_values("difference", key=abs, ascending=False).head(ROWS_PRINTED)
        lines.append(worst.to_string(index=False, na_rep="-"))
    now, before = (_read(path).set_index("id")["verdict"] for path in (claims, expected_claims))
    changed = [name for name in before.index.union(now.index) if now.get(name) != before.get(name)]
    lines += [f"{n}: {before.get(n, 'absent')} there, {now.get(n, 'absent')} here" for n in changed]
    own, accepted = (json.loads((f / "run.json").read_bytes()) for f in (beside, expected_beside))
    if own["parameters"] != accepted["parameters"]:
        lines.append("The parameters are not the accepted run's, so differences are no fault.")
    elif len(off) or (exact and changed):
        raise ThreadlabError("\n".join([*lines, "This run does not reproduce the accepted one."]))
    log.info("\n".join(lines))
    stamp.write_text("\n".join([*lines, ""]), encoding="utf-8")
