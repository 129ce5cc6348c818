import pandas as pd
import pytest

from threadlab.core.calls import Call
from threadlab.errors import ThreadlabError
from threadlab.learning.loop import Trial, cross_fit
from threadlab.learning.user_model import ask
from threadlab.registry.studies import users_fit

SPY = """
import pandas as pd

def predict(train, test):
    assert "label" not in test and not {"item", "group", "derails", "important"} & {*train, *test}
    length, labels = test["text"].str.len(), sorted(set(train["label"]), reverse=True)
    return pd.DataFrame({label: length * n for n, label in enumerate(labels, 1)})
"""
DATASETS = ["argument_dialogues", "wiki_thinned", "iac_spans"]


@pytest.fixture
def run(sample, tmp_path_factory):
    def running(name, source):
        folder, dataset = tmp_path_factory.mktemp("model"), sample.registry.corpora.datasets[name]
        (file := folder / "mine.py").write_text(source)
        trial = Trial("mine", Call(users_fit(dataset.study)).bind(predict=file))
        return cross_fit(sample.protocol(name), [trial], folder).decisions

    return running


@pytest.mark.parametrize("dataset", DATASETS)
def test_a_model_sees_no_test_label_and_its_rows_may_come_back_in_any_order(run, dataset):
    shuffling = SPY.rstrip() + ".sample(frac=1, random_state=0)"
    in_order = run(dataset, SPY)
    assert in_order["score"].nunique() > 9
    pd.testing.assert_frame_equal(run(dataset, shuffling), in_order)


def test_shuffled_prefixes_find_their_way_back(run, sample):
    conversations = sample.protocol("wiki_thinned").items.set_index("item")
    for row in run("wiki_thinned", SPY).itertuples():
        texts = list(conversations["texts"][row.item])
        assert list(row.prefixes) == [len("\n".join(texts[: n + 1])) for n in range(len(texts))]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("", "defines no function predict"),
        ("def predict(train, test): return [0] * len(test)", "must return a DataFrame"),
        (SPY.replace("length * n", "length[1:]"), "a row for each row"),
        (SPY.replace("length * n", "length / 0"), "finite score"),
    ],
)
def test_a_faulty_model_is_told_what_is_wanted(run, source, message):
    with pytest.raises(ThreadlabError, match=rf"mine\.py.*{message}"):
        run("iac_spans", source)


def test_a_file_that_is_edited_between_two_calls_is_read_again(tmp_path):
    table, file = pd.DataFrame({"text": ["abc"], "label": ["agree"]}), tmp_path / "mine.py"
    for factor in (1, 2):
        file.write_text(SPY.replace("length * n", f"length * {factor}"))
        assert list(ask(file, table, table)["agree"]) == [3 * factor]


def test_a_model_imports_the_files_beside_it_and_sees_their_edits(tmp_path):
    table, file = pd.DataFrame({"text": ["abc"], "label": ["agree"]}), tmp_path / "v{1}.py"
    file.write_text("from my_helper import FACTOR\n" + SPY.replace("length * n", "length * FACTOR"))
    (tmp_path / "my_helper.py").write_text("from my_parts.deep import FACTOR")
    (tmp_path / "my_parts").mkdir()
    for factor in (1, 2):
        (tmp_path / "my_parts/deep.py").write_text(f"FACTOR = {factor}")
        assert list(ask(file, table, table)["agree"]) == [3 * factor]


REMEMBERING = {
    "a global": "seen = []\ndef predict(train, test):\n    return answer(seen, test)",
    "a rebound global": (
        "seen = []\ndef predict(train, test):\n    global seen\n    seen = [*seen]\n"
        "    return answer(seen, test)"
    ),
    "a default": "def predict(train, test, seen=[]):\n    return answer(seen, test)",
    "a closure": "predict = (lambda seen: lambda train, test: answer(seen, test))([])",
    "a cache": (
        "import functools\nmemory = functools.cache(lambda: [])\n"
        "def predict(train, test):\n    return answer(memory(), test)"
    ),
    "a global of a method": (
        "seen = []\nclass Model:\n    def ask(self, test):\n        return answer(seen, test)\n"
        "predict = lambda train, test: Model().ask(test)"
    ),
    "a helper in a list": (
        "seen = []\nsteps = [lambda test: answer(seen, test)]\n"
        "predict = lambda train, test: steps[0](test)"
    ),
    "a class": "class A:\n    seen = []\npredict = lambda train, test: answer(A.seen, test)",
    "what holds a module or a file": (
        "import sys\nkept = {'log': sys.stderr, 'module': sys, 'seen': []}\n"
        "predict = lambda train, test: answer(kept['seen'], test)"
    ),
    "an object": (
        "class Model:\n    def __init__(self):\n        self.seen = []\n"
        "    def predict(self, train, test):\n        return answer(self.seen, test)\n"
        "predict = Model().predict"
    ),
}
ANSWER = """
def answer(seen, test):
    seen.append(1)
    return test.assign(agree=len(seen))[["agree"]]
"""


@pytest.mark.parametrize("source", REMEMBERING.values(), ids=REMEMBERING)
def test_a_model_remembers_nothing_of_an_earlier_fold(tmp_path, source):
    table, file = pd.DataFrame({"text": ["abc"], "label": ["agree"]}), tmp_path / "mine.py"
    file.write_text(ANSWER + source)
    exec(ANSWER + source, notebook := {"__name__": "notebook"})
    for predict in (file, notebook["predict"]):
        assert [ask(predict, table, table)["agree"][0] for _ in range(2)] == [1, 1]


def test_within_a_call_a_function_and_its_helpers_work_as_they_do_alone():
    source = """
import enum
import numpy as np
from numpy.random import rand
weights = {}
class Kind(enum.Enum):
    LONG = 3
class Model:
    def score(self):
        return weights["length"] * factor
def predict(train, test):
    global factor
    np.random.seed(0)
    weights["length"], factor = Kind(3).value, rand()
    return test.assign(agree=Model().score())[["agree"]]
"""
    table = pd.DataFrame({"text": ["abc"], "label": ["agree"]})
    exec(source, notebook := {"__name__": "notebook"})
    scores = ask(notebook["predict"], table, table)
    assert (notebook["weights"], "factor" in notebook) == ({}, False)
    assert scores["agree"][0] == notebook["predict"](table, table)["agree"][0]


def test_a_file_beside_a_model_remembers_nothing_either(tmp_path):
    table, file = pd.DataFrame({"text": ["abc"], "label": ["agree"]}), tmp_path / "mine.py"
    (tmp_path / "my_memory.py").write_text(ANSWER + REMEMBERING["a global"])
    file.write_text("from my_memory import predict")
    assert [ask(file, table, table)["agree"][0] for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("dataset", DATASETS)
def test_small_scores_are_not_rounded_into_ties(run, dataset):
    small, usual = run(dataset, SPY.replace("length * n", "length * n / 2**40")), run(dataset, SPY)
    assert list(small["score"].rank()) == list(usual["score"].rank())
    assert list(small["prediction"]) == list(usual["prediction"])


def test_rows_are_matched_by_their_index_or_refused():
    table = pd.DataFrame({"id": ["c", "b", "a"], "text": ["x", "xx", "xxx"], "label": "agree"})

    def lengths(rows):
        return rows["text"].str.len().to_frame("agree")

    for predict in (
        lambda train, test: test.groupby("id").apply(lengths),
        lambda train, test: lengths(test.groupby("id").first()),
    ):
        assert list(ask(predict, table, table)["agree"]) == [1, 2, 3]
    with pytest.raises(ThreadlabError, match="does not say which row"):
        ask(lambda train, test: lengths(test).set_axis([0, 1, 0]), table, table)
