"""Reading typed tables: a pandas DataFrame, or a Parquet file."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.fields import Row, check_header, too_large
from threadlab.importing.names import Names, key
from threadlab.importing.paths import flatten

BATCH_ROWS = 500


def _with_index(frame: pd.DataFrame, names: Names) -> pd.DataFrame:
    """Return `frame` with each level of its index that may be one of our columns as a column."""
    present = set(map(key, map(str, frame.columns)))
    levels = {str(name): level for level, name in enumerate(frame.index.names) if name is not None}
    is_text = pd.api.types.is_string_dtype(frame.index) and frame.index.is_unique
    if not levels and is_text and names.has("reply_to", present) and not names.has("id", present):
        levels = {"id": 0}  # The links can name nothing else.
    wanted = {n: at for n, at in levels.items() if names.knows(n) and key(n) not in present}
    return frame.assign(**{name: frame.index.get_level_values(at) for name, at in wanted.items()})


def _values(column: Any) -> list[Any]:
    """Return the values of an Arrow column. Those that Python cannot hold are text, or missing."""
    try:
        return list(column.to_pylist())
    except OverflowError, ValueError:
        if column.type.num_fields:
            is_struct = hasattr(column.type, "names")
            inner = [_values(part) for part in column.flatten()] if is_struct else []
            return [
                dict(zip(column.type.names, row, strict=True)) for row in zip(*inner, strict=True)
            ] or [None] * len(column)
        return list(column.cast("string").to_pylist())


def read_frame(source: str, frame: pd.DataFrame, names: Names) -> Iterator[Row]:
    """Yield the rows of `frame`, numbered from 0. A dotted path reaches into a cell's dict."""
    frame = _with_index(frame, names)
    titles = list(map(str, frame.columns))
    check_header(source, titles, names)
    for number, cells in enumerate(frame.itertuples(index=False, name=None)):
        filled = ("" if cell is None else cell for cell in cells)
        yield number, flatten(dict(zip(titles, filled, strict=True)))


def read_parquet(source: str, file: IO[bytes]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the rows of a Parquet file as nested objects, numbered from 1."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(file)
        if table.metadata.num_rows > limits.COMMENTS:
            raise too_large(source, f"{limits.COMMENTS:,} comments")
        batches = table.iter_batches(BATCH_ROWS, use_threads=False)
        cells = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
        titles = table.schema_arrow.names
        yield from enumerate((dict(zip(titles, row, strict=True)) for row in cells), 1)
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise ThreadlabError(f"{source} is damaged, or is not a Parquet file.") from error
