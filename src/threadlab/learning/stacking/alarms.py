"""A forecaster's rule for alarms, which holds the share of civil conversations that raise one.

Every comment is another chance of a false alarm, so under one threshold a long thread would always
raise one. The threshold therefore rises after the first few comments, toward a *ceiling* that civil
comments almost never reach. Plain hostility lies above it, and alarms however late it comes.
"""

from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

Array = npt.NDArray[np.floating]

OPENING = 4  # The threshold starts to rise after this many comments.
CEILING_QUANTILE = 0.999
BANDS = {"up to 4": 4, "5 to 9": 9, "10 or more": np.inf}  # Each with its most comments.
SHARES = np.linspace(0.005, 0.995, 199)
FEWEST = 20  # A corpus's band of length needs this many civil conversations to count alone.


class Alarms(NamedTuple):
    """The ceiling, and the opening threshold that gives each of some shares of false alarms."""

    ceiling: Array
    shares: Array
    thresholds: Array

    def opening(self, share: float) -> float:
        """Return the opening threshold under which at most this `share` of civil ones alarm."""
        return float(self.thresholds[max(int(self.shares.searchsorted(share + 1e-9)) - 1, 0)])

    def at(self, opening: float, seen: npt.ArrayLike) -> Array:
        """Return the threshold for comments that are the `seen`-th of their conversation."""
        return np.asarray(
            np.maximum(opening, self.ceiling - (self.ceiling - opening) / _pace(seen))
        )


def _pace(seen: npt.ArrayLike) -> Array:
    """Return the factor by which the threshold's distance below the ceiling has shrunk."""
    return np.asarray(np.maximum(np.asarray(seen) / OPENING, 1) ** 2)


def band(comments: pd.Series[int]) -> pd.Series[str]:
    """Return the name of the band of length for each number of `comments`."""
    return pd.cut(comments, [0, *BANDS.values()], labels=list(BANDS)).astype(str)


def calibrate(civil: pd.DataFrame) -> Alarms:
    """Fit the rule to `civil` comments, with `dataset`, `conversation_id`, `seen` and `score`.

    A threshold is the least that keeps its share in every data set and every band of length. Each
    allows for the chance that a new conversation is the highest, as a conformal bound does.
    """
    ceiling, scores = np.quantile(civil["score"], [CEILING_QUANTILE]), civil["score"].to_numpy()
    # A comment alarms when the opening threshold is below this.
    critical = np.minimum(scores, ceiling - (ceiling - scores) * _pace(civil["seen"]))
    scored = civil.assign(score=critical + 1e-9)
    peaks = scored.groupby(["dataset", "conversation_id"])[["score", "seen"]].max()
    cells = [rows for _, rows in peaks.groupby(["dataset", band(peaks["seen"])])["score"]]
    thresholds = []
    for highest in [peaks["score"], *(cell for cell in cells if len(cell) >= FEWEST)]:
        ranks = np.ceil((len(highest) + 1) * (1 - SHARES) - 1e-9).astype(int)
        thresholds.append(np.sort(highest)[ranks.clip(1, len(highest)) - 1])
    return Alarms(ceiling, SHARES, np.max(thresholds, axis=0))
