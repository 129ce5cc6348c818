"""Reading a corpus into validated tables."""

import importlib
from pathlib import Path
from typing import Any

from threadlab.corpora.schemas import UTTERANCES, Tables, validate


def load(reader: str, source: Path, **layout: Any) -> Tables:
    """Read `source` with the module `readers.<reader>`, and return its validated tables by name.

    `layout` holds the reader's options, such as the names of the columns in a user's file.
    """
    module = importlib.import_module(f"threadlab.corpora.readers.{reader}")
    tables = module.read(source, **layout)
    return {
        name: validate(schema, tables[name], f"The {name} table of {source}")
        for name, schema in ({"utterances": UTTERANCES} | module.SCHEMAS).items()
    }


def write_tables(
    reader: str, source: Path, tables: Path, layout: dict[str, Any] | None = None
) -> None:
    """Job: write each table of a corpus as a Parquet file in the folder `tables`."""
    tables.mkdir()
    for name, table in load(reader, source, **layout or {}).items():
        table.to_parquet(tables / f"{name}.parquet", index=False)
