import pandas as pd
import pytest

from threadlab.derailment.items import prepare
from threadlab.derailment.plan import CORPORA


@pytest.fixture
def conversations(tables, tmp_path):
    """A test's sample conversations, as a table; the file is `tmp_path / test`."""

    def prepared(test):
        prepare(test, [tables(corpus) for corpus in CORPORA[test]], tmp_path / test)
        return pd.read_parquet(tmp_path / test)

    return prepared
