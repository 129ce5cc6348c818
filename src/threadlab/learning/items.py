"""Writing a data set's table of items, which all the models of its study then read."""

from pathlib import Path

from threadlab.core.calls import Call


def write(dataset: str, make: Call, items: Path) -> None:
    """Job: store the table that `make` returns, with the column `dataset` added."""
    make.bind()().assign(dataset=dataset).to_parquet(items, index=False)
