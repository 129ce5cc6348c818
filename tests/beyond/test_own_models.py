import pandas as pd
import pytest

from threadlab.errors import ThreadlabError
from threadlab.own import models

SPY = """
import pandas as pd

def predict(train, test):
    assert "label" not in test and not {"item", "group", "derails", "important"} & {*train, *test}
    length = test["text"].str.len()
    return pd.DataFrame(dict.fromkeys(set(train["label"]), length))
"""


@pytest.fixture
def run(trained, params, tmp_path):
    places = {
        "summarization": ("argument_dialogues", trained.dialogues),
        "derailment": ("wiki_thinned", trained.folder / "wiki_thinned/conversations.parquet"),
        "agreement": ("iac_spans", trained.folder / "iac_spans/pairs.parquet"),
    }

    def running(study, source):
        (file := tmp_path / "mine.py").write_text(source)
        corpus, items = places[study]
        models.run(study, "mine", corpus, file, items, params.splits, tmp_path / "out.parquet")
        return pd.read_parquet(tmp_path / "out.parquet")

    return running


@pytest.mark.parametrize("study", models.STUDIES)
def test_the_example_is_tested_on_the_same_items_and_folds(run, root, trained, study):
    ours = run(study, (root / "examples/bayes.py").read_text())
    theirs = pd.read_parquet(trained.folder / f"{study}.parquet").query("model == 'improved'")
    keys = ["test", "item", "fold", "label"]
    assert sorted(ours[keys].itertuples(False)) == sorted(theirs[keys].itertuples(False))
    assert ours["prediction"].nunique() > 1
    assert len(run(study, SPY)) == len(ours)


def test_shuffled_prefixes_find_their_way_back(run, trained):
    texts = pd.read_parquet(trained.folder / "wiki_thinned/conversations.parquet").set_index("item")
    for row in run("derailment", SPY).itertuples():
        own = list(texts["texts"][row.item])
        assert list(row.prefixes) == [len("\n".join(own[: n + 1])) for n in range(len(own))]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "defines no function predict"),
        ("def predict(train, test): return [0] * len(test)", "must return a DataFrame"),
        (SPY.replace("length))", "length[1:]))"), "a row for each row"),
        (SPY.replace("length))", "length / 0))"), "finite score"),
    ],
)
def test_a_faulty_model_is_told_what_is_wanted(run, source, message):
    with pytest.raises(ThreadlabError, match=rf"mine\.py.*{message}"):
        run("agreement", source)
