"""Reading typed tables: a pandas DataFrame, or a Parquet file."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing import limits
from threadlab.importing.fields import Row, check_header, too_large
from threadlab.importing.names import Names
from threadlab.importing.paths import flatten

BATCH_ROWS = 500


def read_frame(source: str, frame: pd.DataFrame, names: Names) -> Iterator[Row]:
    """Yield the rows of `frame`, numbered from 0. A dotted path reaches into a cell's dict."""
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
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise ThreadlabError(f"{source} is damaged, or is not a Parquet file.") from error
