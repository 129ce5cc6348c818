"""`threadlab.load_corpus`, `threadlab.evaluate` and `threadlab list`."""

import re
import runpy
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pytest

import threadlab
from threadlab.cli import main
from threadlab.corpora.catalogue import CATALOGUE
from threadlab.errors import ThreadlabError

DATASETS = {"summarization": "bc3", "derailment": "wiki_validation", "agreement": "iac_spans"}
READABLE = {
    "summarization": "conversation_id id speaker text",
    "derailment": "texts text",
    "agreement": "quote text quote_is_root same_author depth",
}


@pytest.fixture
def bayes(root):
    return runpy.run_path(root / "examples/bayes.py")["predict"]


@pytest.mark.parametrize(("study", "name"), DATASETS.items())
def test_a_corpus_has_the_items_and_folds_of_the_workflow(sample, study, name, capsys):
    corpus, protocol = threadlab.load_corpus(name, sample=True), sample.protocol(name)
    assert (corpus.name, corpus.study) == (name, study)
    assert " ".join(corpus.items) == f"item group fold label {READABLE[study]}"
    assert " ".join(corpus.utterances) == "conversation_id id reply_to speaker text"
    tested = {protocol.items["item"][row]: f.number for f in protocol.folds() for row in f.test}
    assert corpus.items.query("fold >= 0").set_index("item")["fold"].to_dict() == tested
    pd.testing.assert_frame_equal(threadlab.load_corpus(name, sample=True).items, corpus.items)
    assert capsys.readouterr().out == ""


def test_cached_tables_that_have_changed_are_made_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THREADLAB_CACHE", str(tmp_path))
    whole = threadlab.load_corpus("bc3", sample=True).utterances
    [file] = tmp_path.rglob("utterances.parquet")
    pd.read_parquet(file).assign(text="Changed.").to_parquet(file)
    pd.testing.assert_frame_equal(threadlab.load_corpus("bc3", sample=True).utterances, whole)


def test_predictions_with_no_item_in_common_are_not_compared(root, tmp_path, capsys):
    file = root / "tests/evaluation/hierarchical_multi-fp32.parquet"
    rows = pd.read_parquet(file)
    rows.assign(item="x" + rows["item"].astype(str)).to_parquet(other := tmp_path / "a.parquet")
    assert main(["compare", str(file), str(file)]) == 0
    assert main(["compare", str(file), str(other)]) == 1
    assert "no model that is tested on the same items" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["wiki_validation", "cmv_validation"])
def test_a_data_sets_utterances_are_those_of_its_conversations(sample, name):
    corpus = threadlab.load_corpus(name, sample=True)
    assert set(corpus.utterances["conversation_id"]) == set(corpus.items["item"])


@pytest.mark.slow
@pytest.mark.parametrize(("study", "name"), DATASETS.items())
def test_evaluate_gives_the_paired_tests_that_the_workflow_gives(sample, bayes, study, name):
    scores, evidence = sample.make(
        f"report/scores/{study}.csv", f"report/scores/{study}-evidence.csv"
    )
    found = threadlab.evaluate(bayes, study=study, corpus=name, run=sample.folder)
    assert " ".join(found) == "model metric value low high difference p"
    assert found["model"][0] == "yours"
    assert found.loc[0, ["difference", "p"]].isna().all()
    found, metric, twin = found.set_index("model"), found["metric"][0], f"bayes_{study}"
    within = "wiki_thinned" if name == "wiki_validation" else name
    where = f"experiment == 'main' and train == '{within}' and test == '{name}'"
    stored = pd.read_csv(scores).query(f"{where} and metric == '{metric}'").set_index("model")
    assert set(found.index) == {"yours", *stored.index}
    numbers = ["value", "low", "high"]
    pd.testing.assert_frame_equal(found.loc[stored.index, numbers], stored[numbers], atol=1e-4)
    assert list(found.loc[twin, ["difference", "p"]]) == [0, 1]
    paired = pd.read_csv(evidence)
    paired = paired[paired["left"] == f"main/{within}/{name}/{twin}/{metric}"]
    assert len(paired) == len(stored) - 1
    for row in paired.itertuples():
        rival = found.loc[row.right.split("/")[3]]
        expected = row.left_value - row.right_value, min(row.p_for, row.p_against)
        assert (rival["difference"], rival["p"]) == pytest.approx(expected, abs=2e-4)


@pytest.mark.slow
def test_predictions_on_other_items_are_not_taken_for_a_pair(sample, bayes, tmp_path):
    [file] = sample.make("report/predictions/agreement.parquet")
    (folder := tmp_path / "report/predictions").mkdir(parents=True)
    (folder / "agreement").symlink_to(file.with_suffix(""))
    pd.read_parquet(file).query("fold != 0").to_parquet(folder / file.name)
    with pytest.raises(ThreadlabError, match="would not be paired"):
        threadlab.evaluate(bayes, corpus="iac_spans", run=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"corpus": "IAC_span"}, "Did you mean iac_spans"),
        ({"corpus": "bc3", "study": "agreement"}, "of the summarization study"),
        ({"corpus": "iac", "metric": "recall"}, "metrics of agreement are macro_f1"),
        ({"corpus": "awtp"}, "no model that is trained and tested on awtp"),
        ({"corpus": "iac", "name": "best"}, "have a model named best"),
        ({"corpus": "iac", "run": "results/absent"}, "finish that run first"),
        ({"corpus": "iac", "predict": "absent.py"}, "absent.py does not exist"),
    ],
)
def test_a_mistake_is_named_before_anything_is_fetched(
    bayes, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ThreadlabError, match=message):
        threadlab.evaluate(**{"predict": bayes} | arguments)
    assert not Path("data").exists()


def test_the_lists_show_every_entry_and_the_users_own(root, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    entry = f"{{study: agreement, file: '{root / 'examples/bayes.py'}'}}"
    Path("params.yaml").write_text(
        f"own: {{models: {{bayes: {entry}}}, corpora: {{town: {entry}}}}}"
    )
    assert main(["list", "models"]) == main(["list", "corpora"]) == 0
    printed = capsys.readouterr().out
    for name in ("lexrank +replicated", "bayes +user", "town +town", *(c.name for c in CATALOGUE)):
        assert re.search(rf"(?m)^  {name} ", printed)


def test_the_manual_has_the_catalogues_table(root, capsys):
    assert main(["list", "corpora", "--markdown"]) == 0
    table = capsys.readouterr().out
    assert table in (root / "docs/data.md").read_text(), "paste `threadlab list corpora --markdown`"


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"threadlab {version('threadlab')}\n"
    assert threadlab.__version__ == version("threadlab")
