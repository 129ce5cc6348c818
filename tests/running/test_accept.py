"""Accepting a run. The checkout pins the sample as its corpora, so its default run is small."""

import csv
import hashlib
import shutil

import pandas as pd
import pytest
import yaml

from threadlab.core.digests import content_digest
from threadlab.corpora.catalogue import CATALOGUE

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def ran(new_checkout, root, raw):
    """A checkout with the published reports, whose own default run of agreement has finished."""
    checkout = new_checkout()
    folder = checkout.path
    shutil.copytree(root / "reports", folder / "reports")
    with (folder / "src/threadlab/corpora/tables/origins.csv").open("w", newline="") as table:
        rows = csv.writer(table)
        rows.writerow("corpus file repository commit upstream_path bytes sha256".split())
        for name in {corpus.source for corpus in CATALOGUE if corpus.pinned}:
            corpus = shutil.copytree(raw(name), folder / "data" / name)
            for file in filter(lambda path: path.is_file(), corpus.rglob("*")):
                digest, size = hashlib.sha256(file.read_bytes()).hexdigest(), file.stat().st_size
                rows.writerow([name, file.relative_to(corpus), "", "", "", size, digest])
    parameters = yaml.safe_load((folder / "params.yaml").read_text())
    # The published number of bootstrap draws stays, so that other studies keep their intervals.
    parameters["scales"]["cpu"] = parameters["scales"]["sample"] | {"evaluation": {}}
    parameters["quotations"] = True
    (folder / "params.yaml").write_text(yaml.safe_dump(parameters, sort_keys=False))
    checkout.threadlab("reproduce", "--", "agreement")
    return checkout


def test_receipts_decide_what_is_accepted_and_snakemakes_records_do_not(ran):
    before, parameters = content_digest(ran.path / "reports"), ran.path / "params.yaml"
    shutil.rmtree(ran.path / ".snakemake")  # The next test accepts this run all the same.
    original = parameters.read_text()
    parameters.write_text(original.replace("neutral_band: 1", "neutral_band: 2"))
    try:
        assert "unfinished or out of date" in ran.threadlab("accept", "agreement", fails=True)
    finally:
        parameters.write_text(original)
    assert content_digest(ran.path / "reports") == before


def test_a_finished_study_is_accepted_and_the_others_stay(ran, root):
    assert "unfinished or out of date" in ran.threadlab("accept", fails=True)
    models = ran.path / "src/threadlab/applying/models"
    before = content_digest(models)
    assert "agreement.safetensors stays" in ran.threadlab("accept", "agreement")
    assert content_digest(models) == before
    ran.threadlab("reproduce", "--", "results/cpu/models/agreement.safetensors")
    assert "Accepted agreement" in ran.threadlab("accept", "agreement")
    run, reports = ran.path / "results/cpu", ran.path / "reports"
    for name in ("predictions/agreement.parquet", "predictions/agreement", "scores/agreement.csv"):
        accepted = content_digest(reports / name)
        assert accepted == content_digest(run / "report" / name)
        assert accepted != content_digest(root / "reports" / name)
    for name in ("predictions/derailment.parquet", "scores/derailment.csv", "tables/summarization"):
        assert content_digest(reports / name) == content_digest(root / "reports" / name)
    for name in ("agreement.safetensors", "agreement.md"):
        assert (models / name).read_bytes() == (run / "models" / name).read_bytes()
    # The local paper was asked to quote the corpus, and the published one must not.
    assert "Response" in pd.read_csv(run / "report/tables/agreement/mistakes.csv")
    assert "Response" not in pd.read_csv(reports / "tables/agreement/mistakes.csv")
