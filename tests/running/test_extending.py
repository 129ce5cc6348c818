"""A contributor's new model and new corpus, added as docs/extending.md says."""

import json
import re
import textwrap

import pandas as pd
import pytest

pytestmark = pytest.mark.slow

# Its first conversation is a copy of a thread that would otherwise be pretrained on.
READER = """
import json

from threadlab.corpora.derailment_labels import OUTCOMES, outcome_table
from threadlab.corpora.schemas import chain, utterance_table

SCHEMAS = {"outcomes": OUTCOMES}


def read(folder):
    talks = json.loads((folder / "talks.json").read_text())
    rows = [row for name, (texts, _) in talks.items() for row in chain(name, texts)]
    outcomes = [(name, derails, name, "all") for name, (_, derails) in talks.items()]
    return {"utterances": utterance_table(rows), "outcomes": outcome_table(outcomes)}


def sample(folder, writer):
    talks = {f"talk-{n}": (writer.context(n % 2 == 0, 3), n % 2 == 0) for n in range(60)}
    talks["talk-0"] = (COPIED, True)
    (folder / "talks.json").write_text(json.dumps(talks))
"""


def insert(file, before, addition):
    source = file.read_text()
    assert source.count(before) == 1
    file.write_text(source.replace(before, addition + before))


def test_one_file_and_one_entry_add_a_model_and_a_corpus(checkout, root, sample):
    model, model_entry, corpus_entry = re.findall(
        r"(?s)```python\n(.*?)```", (root / "docs/extending.md").read_text()
    )
    [threads] = sample.make("derailment/threads/items.parquet")
    copied = pd.read_parquet(threads).iloc[0]
    source = checkout.path / "src/threadlab"
    (source / "derailment/models/shouting.py").write_text(model)
    before = "    yield from _hierarchical("
    insert(source / "derailment/entries.py", before, textwrap.indent(model_entry, "    "))
    reader = READER.replace("COPIED", json.dumps(list(copied["texts"])))
    (source / "corpora/readers/town_hall.py").write_text(reader)
    insert(source / "corpora/catalogue.py", "]\n\nCORPORA = ", corpus_entry)

    assert re.search(r"shouting +trivial", checkout.threadlab("list", "models"))
    assert "town_hall" in checkout.threadlab("list", "corpora")
    own = ["--name", "own", "--set", "own.corpora.mine={study: derailment, file: params.yaml}"]
    assert "derailment/model-mine-shouting" in checkout.planned("sample", *own, targets=["own"])
    checkout.threadlab(
        "reproduce", "sample", "--", "derailment", "results/sample/models/derailment.md"
    )

    run = checkout.path / "results/sample"
    table = pd.read_csv(run / "report/tables/derailment/main.csv", index_col="Model")
    assert list(table.index[:5]) == ["majority", "random", "length", "shouting", "bag_of_words"]
    assert (
        pd.to_numeric(table.loc[["shouting", "hierarchical_full"], "town_hall"]).between(0, 1).all()
    )
    assert "shouting" in (run / "report/derailment.html").read_text()
    assert "The town hall" in (run / "models/derailment.md").read_text()
    pretrained_on = set(pd.read_parquet(run / "derailment/threads/items.parquet")["item"])
    assert copied["item"] not in pretrained_on
    assert pretrained_on
