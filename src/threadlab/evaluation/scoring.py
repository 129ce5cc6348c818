"""Finding the module `STUDY/scoring.py`, which says which scores a study reports.

Each has `CLAIMS` (the study's `claims.yaml`), `HEADLINE` (the metric that ranks its models),
`METRICS`, `estimate`, which computes every score from the predictions and their side tables, and
`lists`, which gives the lists of the claims file that depend on the run's parameters.

`RESCORED` names the experiments that have scores without predictions of their own, because they
score decisions of the experiment `main` again, such as those on a part of its items. Each maps to
the model that made the decisions, or to None if that is the model which the score names.
"""

import importlib
from typing import Any


def scoring_of(study: str) -> Any:
    """Import a study's scoring module by name, so that a change to it reruns no other study."""
    return importlib.import_module(f"threadlab.{study}.scoring")
