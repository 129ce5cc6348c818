"""A module per study that says which scores it reports.

Each has `CLAIMS` (the study's `claims.yaml`), `HEADLINE` (the metric that ranks its models),
`METRICS`, and `estimate`, which computes every score from the predictions and their side tables.
"""

import importlib
from typing import Any


def scoring_of(study: str) -> Any:
    """Import a study's scoring module by name, so that a change to it reruns no other study."""
    return importlib.import_module(f"threadlab.evaluation.scoring.{study}")
