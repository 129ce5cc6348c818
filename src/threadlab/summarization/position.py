"""Where a sentence stands in its turn and in its dialogue."""

from typing import Any

import numpy as np
import pandas as pd


def position(sentences: pd.DataFrame) -> pd.DataFrame:
    """Return the features of each sentence's position in its turn and in its dialogue.

    They are the share and the log of the number of sentences before it, and whether it comes first
    or last.
    """
    columns: dict[str, Any] = {}
    for name, key in (("turn", "id"), ("dialogue", "conversation_id")):
        within = sentences.groupby(key)
        before, after = within.cumcount(), within.cumcount(ascending=False)
        columns[f"in_{name}"] = before / (before + after).clip(lower=1)
        columns[f"into_{name}"] = before.map(np.log1p)
        columns[f"opens_{name}"], columns[f"closes_{name}"] = before == 0, after == 0
    return pd.DataFrame(columns)
