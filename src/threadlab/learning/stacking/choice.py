"""From the candidates' predictions to the model named `improved`."""

from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from threadlab.learning.predictions import choose_by_validation
from threadlab.learning.stacking.settings import PORTABLE


def runnable(candidates: Mapping[str, list[str]], absent: Collection[str]) -> dict[str, list[str]]:
    """The candidates whose inputs a corpus has. The portable one makes do without the others."""
    return {
        name: [own for own in inputs if own not in absent]
        for name, inputs in candidates.items()
        if name == PORTABLE or not any(own in absent for own in inputs)
    }


def with_improved(candidates: Iterable[pd.DataFrame]) -> list[pd.DataFrame]:
    """The experiment `beyond`, and for `main` each fold's best candidate on its inner folds."""
    tried = pd.concat(candidates).assign(experiment="beyond", seed=0)
    return [tried, choose_by_validation(tried).assign(experiment="main", model="improved")]
