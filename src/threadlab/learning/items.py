"""Writing a data set's table of items, which all the models of its study then read."""

from pathlib import Path

from threadlab.core.calls import Call


def write(dataset: str, make: Call, items: Path) -> None:
    """Job: call `make`, and write the table that it returns to `items`, with a column `dataset`."""
    make.bind()().assign(dataset=dataset).to_parquet(items, index=False)
