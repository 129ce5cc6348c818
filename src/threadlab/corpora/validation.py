"""Reading a corpus into validated tables."""

import importlib
from pathlib import Path

from threadlab.corpora.schemas import UTTERANCES, Tables, validate


def load(reader: str, source: Path) -> Tables:
    """The validated tables that the module `readers.<reader>` finds at `source`."""
    module = importlib.import_module(f"threadlab.corpora.readers.{reader}")
    tables = module.read(source)
    return {
        name: validate(schema, tables[name], f"The {name} table of {source}")
        for name, schema in ({"utterances": UTTERANCES} | module.SCHEMAS).items()
    }


def write_tables(reader: str, source: Path, tables: Path, digest: str | None = None) -> None:
    """Job: one Parquet file per table. A user's corpus is read again when its `digest` changes."""
    tables.mkdir()
    for name, table in load(reader, source).items():
        table.to_parquet(tables / f"{name}.parquet", index=False)
