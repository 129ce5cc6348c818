"""Which word categories mark a sentence as important."""

from pathlib import Path

import pandas as pd

from threadlab.corpora.settings import SplitSettings
from threadlab.summarization.models.inputs import columns_of
from threadlab.summarization.models.svm import tune
from threadlab.summarization.protocol import Summarization
from threadlab.summarization.settings import SvmSettings


def weigh(
    dataset: str,
    items: Path,
    features: Path,
    settings: SvmSettings,
    splits: SplitSettings,
    categories: Path,
) -> None:
    """Job: write to `categories` the weight of each word category in an SVM of those alone.

    The SVM is trained on all of the `items`, with their `features`.
    """
    protocol = Summarization(dataset, items, splits)
    columns = columns_of(pd.read_parquet(features), ["categories"])
    weights = tune(protocol.items, protocol.final_fold(), columns, settings).weights
    names = weights.index.str.removeprefix("categories/")
    rows = pd.DataFrame({"corpus": dataset, "category": names, "weight": weights.to_numpy()})
    rows.to_parquet(categories, index=False)
