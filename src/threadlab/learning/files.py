"""The files that one job makes and another needs, relative to the folder of a run."""

from pathlib import Path

from threadlab.corpora.entries import Dataset

UNLABELLED = "threads"
"""The name of the data set that holds the unlabelled threads for pretraining."""
RESERVED = (UNLABELLED, "agreement", "fitted", "pretrained", "shipped", "tone", "vectors")
"""Names that no data set may take, because a run has other folders of these names."""

SHARED_PAIRS = "agreement/shared.parquet"
"""The table of the agreement pairs that share text with another corpus."""


def tables(corpus: str) -> str:
    """The folder with a corpus's validated tables."""
    return f"tables/{corpus}"


def of(dataset: Dataset, name: str) -> str:
    """A file in the folder of a data set."""
    return f"{dataset.study}/{dataset.name}/{name}"


def items(dataset: Dataset) -> str:
    """The table of a data set's items."""
    return of(dataset, "items.parquet")


def predictions(dataset: Dataset, part: str) -> str:
    """The predictions of the models that share one job."""
    return of(dataset, f"predictions/{part}.parquet")


def notes(dataset: Dataset, part: str) -> str:
    """The rows for a side table that the models of one job wrote."""
    return of(dataset, f"notes/{part}.parquet")


def exported(dataset: Dataset) -> str:
    """The file of the portable candidate that is trained for export on a data set."""
    return f"beyond/{dataset.study}/{dataset.name}/model.safetensors"


def tone(source: str) -> str:
    """The file of the members that learned a comment's tone from the corpus `source`."""
    return f"beyond/derailment/tone/{source}.safetensors"


def shipped(study: str, name: str) -> str:
    """A file of the job that chooses and fits a study's shipped model."""
    return f"beyond/{study}/shipped/{name}"


def supplied(path: str | None) -> Path | None:
    """Return a path from the settings as a `Path`, which marks it as a user's file in a `Call`."""
    return Path(path) if path else None
