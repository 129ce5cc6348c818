"""A data set in Python, outside the workflow: `threadlab.load_corpus`."""

import difflib
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from threadlab.core.calls import Call
from threadlab.core.digests import content_digest, lines_digest
from threadlab.core.places import cache_root, local_or_bundled
from threadlab.core.source import source_digest
from threadlab.corpora.entries import Corpus, Dataset
from threadlab.corpora.fetching import official, pull
from threadlab.corpora.fetching.pins import read_pins
from threadlab.corpora.validation import write_tables
from threadlab.errors import ThreadlabError
from threadlab.learning import files, items
from threadlab.learning.protocol import StudyProtocol
from threadlab.registry.parameters import load_settings
from threadlab.registry.studies import Registry

NEVER_TESTED = -1


@dataclass(frozen=True)
class LoadedCorpus:
    """A data set with its folds, as the study's models see it."""

    name: str
    study: str
    credit: str
    licence: str
    labelling: str
    """Who or what made the labels."""
    utterances: pd.DataFrame = field(repr=False)
    """Every comment of the corpus: `conversation_id`, `id`, `reply_to`, `speaker` and `text`."""
    items: pd.DataFrame = field(repr=False)
    """A row for each thing to label: `item`, `group`, `fold`, `label`, and what a model may read.

    An item is tested in its `fold`, which is −1 if it is only ever trained on.
    """


def find_dataset(registry: Registry, name: str) -> Dataset:
    """Return the labelled data set of this name, or raise an error that lists the known names."""
    known = {name: d for name, d in registry.corpora.datasets.items() if d.tests}
    if name not in known:
        near = difflib.get_close_matches(str(name).casefold(), known, n=1)
        raise ThreadlabError(
            f"There is no labelled corpus named {name!r}. "
            + "".join(f"Did you mean {other}? " for other in near)
            + f"The names are {', '.join(known)}."
        )
    return known[name]


def _source(registry: Registry, corpus: Corpus, sample: bool, scratch: Path) -> Path:
    """The raw files of a corpus, which are fetched or written if they are not there yet."""
    data, stamp = registry.settings.data, scratch / "stamp"
    if corpus.file:
        return Path(corpus.file)
    if sample:
        options = {"corpus": corpus.name, "layout": Call(str(corpus.sample))}
        Call("corpora.sample.writer:write", options).bind(folder=scratch / corpus.name)()
        return scratch / corpus.name
    if corpus.setting:
        raise ThreadlabError(f"{corpus.name} is not pinned: set {corpus.setting} in params.yaml.")
    if corpus.convokit:
        official.pull(corpus.name, corpus.convokit, data, stamp)
    else:
        pin = read_pins(local_or_bundled("data.dvc")).get(corpus.source)
        pull.pull(corpus.source, pin, data, stamp)
    return Path("data", corpus.source)


def prepare(registry: Registry, dataset: Dataset, sample: bool) -> tuple[StudyProtocol, Path]:
    """Build a data set's items, and return the study's protocol on them with a cache folder.

    The folder holds the validated tables of its corpora, which are fetched and read if need be.
    With `sample`, the model-written sample stands in for the real files.
    """
    corpora = [registry.corpora.entries[name] for name in dataset.corpora]
    (cache := cache_root() / "corpora").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as temporary:
        scratch = Path(temporary)
        sources = [_source(registry, corpus, sample, scratch) for corpus in corpora]
        readers = (f"threadlab.corpora.readers.{corpus.reader}" for corpus in corpora)
        identity = [source_digest(write_tables.__module__, *readers), *map(content_digest, sources)]
        folder = cache / lines_digest([*identity, *(f"{c.name} {c.layout}" for c in corpora)])[:24]
        for corpus, source in zip(corpora, sources, strict=True):
            tables = folder / files.tables(corpus.name)
            if not (tables / f".{content_digest(tables)}").exists():  # Absent or damaged.
                write_tables(corpus.reader, source, new := scratch / "tables", dict(corpus.layout))
                (new / f".{content_digest(new)}").touch()
                shutil.rmtree(tables, ignore_errors=True)
                tables.parent.mkdir(parents=True, exist_ok=True)
                new.rename(tables)
        (table := scratch / files.items(dataset)).parent.mkdir(parents=True)
        items.write(dataset.name, registry.items(dataset).within(folder), table)
        return registry.protocol(dataset).within(scratch).bind()(), folder


def load_corpus(name: str, *, sample: bool = False) -> LoadedCorpus:
    """Load a labelled corpus, such as `iac_spans`; `threadlab list corpora` gives the names.

    On first use it is pulled into `data/` in the working folder, as the workflow pulls it, and
    validated. With `sample`, it is the small model-written stand-in, which needs no download.
    """
    registry = Registry(load_settings("sample" if sample else "cpu"))
    dataset = find_dataset(registry, name)
    protocol, folder = prepare(registry, dataset, sample)
    folds = np.full(len(protocol.items), NEVER_TESTED)
    for fold in protocol.folds():
        folds[fold.test] = fold.number
    shown = protocol.shown()
    table = protocol.items[["item", "group"]].assign(fold=folds, label=shown.pop("label"))
    utterances = pd.concat(
        (pd.read_parquet(folder / files.tables(c) / "utterances.parquet") for c in dataset.corpora),
        ignore_index=True,
    )
    if "texts" in shown:  # Its items are conversations, and its corpora may hold others.
        kept = utterances["conversation_id"].isin(table["item"])
        utterances = utterances[kept].reset_index(drop=True)
    corpus = registry.corpora.entries[dataset.corpus]
    facts = corpus.credit, corpus.licence, corpus.labelling
    return LoadedCorpus(name, dataset.study, *facts, utterances, table.join(shown))
