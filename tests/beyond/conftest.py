import shutil
from contextlib import chdir
from types import SimpleNamespace

import pandas as pd
import pytest
from in_process import Sample

from threadlab.learning import files

DATASETS = {
    "summarization": "argument_dialogues",
    "derailment": "wiki_thinned",
    "agreement": "iac_spans",
}


@pytest.fixture(scope="session")
def trained(sample_root):
    """Each study's candidates on the sample: the `run`, a `folder` of models, and `predictions`."""
    with chdir(sample_root):
        sample, predictions = Sample(), {}
        (folder := sample.folder / "trained").mkdir(parents=True)
        for study, name in DATASETS.items():
            dataset = sample.registry.corpora.datasets[name]
            [part] = (m.part for m in sample.registry.models(dataset) if m.name == "improved")
            model, rows = sample.make(files.exported(dataset), files.predictions(dataset, part))
            shutil.copy(model, folder / f"{study}.safetensors")
            predictions[study] = pd.read_parquet(rows)
    return SimpleNamespace(run=sample.folder, folder=folder, predictions=predictions)
