"""The files that one job makes and another needs, relative to the folder of a run."""

from pathlib import Path

from threadlab.corpora.entries import Dataset

UNLABELLED = "threads"
"""The name under which the unlabelled threads for pretraining stand among the data sets."""
RESERVED = (UNLABELLED, "agreement", "fitted", "pretrained", "vectors")
"""A run has folders of these names where those of data sets go."""

SHARED_PAIRS = "agreement/shared.parquet"


def tables(corpus: str) -> str:
    """The folder with a corpus's validated tables."""
    return f"tables/{corpus}"


def of(dataset: Dataset, name: str) -> str:
    """A file in the folder of a data set."""
    return f"{dataset.study}/{dataset.name}/{name}"


def items(dataset: Dataset) -> str:
    return of(dataset, "items.parquet")


def predictions(dataset: Dataset, part: str) -> str:
    """The predictions of the models that share one job."""
    return of(dataset, f"predictions/{part}.parquet")


def notes(dataset: Dataset, part: str) -> str:
    """The rows for a side table that the models of one job wrote."""
    return of(dataset, f"notes/{part}.parquet")


def exported(dataset: Dataset) -> str:
    """The portable candidate, trained on the whole data set."""
    return f"beyond/{dataset.study}/{dataset.name}/model.safetensors"


def supplied(path: str | None) -> Path | None:
    """A file that the user may have named, as a call needs it."""
    return Path(path) if path else None
