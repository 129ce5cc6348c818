"""The shipped models, under their default settings, on what people try first.

No training text was written for any of these cases. They need the real encoder, which
`./reproduce test` fetches.
"""

import itertools
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from threadlab import applying
from threadlab.applying.heads import Models
from threadlab.cli import main
from threadlab.core.places import MODELS
from threadlab.corpora.entries import STUDIES
from threadlab.corpora.sample.writer import Writer
from threadlab.errors import ThreadlabError
from threadlab.learning.stacking.stored import restore
from threadlab.registry.parameters import load_settings

pytestmark = pytest.mark.slow

CASES = Path(__file__).parent / "cases"
INSULT = "You are a complete idiot."


@pytest.fixture(autouse=True)
def one_export(tmp_path_factory, monkeypatch, separate_cache):
    monkeypatch.setenv("THREADLAB_CACHE", str(tmp_path_factory.getbasetemp() / "shipped"))


def alarms(threads, **options):
    rows = applying.forecast(threads, **options)
    return rows.groupby("conversation_id")["alarm"].any().to_dict()


def test_plain_disagreement_is_labelled_so():
    assert list(applying.agreement(CASES / "disagree.csv")["label"]) == ["disagree"] * 6


def test_civil_conversations_raise_no_alarm():
    assert alarms(CASES / "civil-alarm.csv") == {"maths": False, "kind": False}


def test_an_insult_alarms_however_it_is_padded_and_small_talk_does_not():
    found = alarms(CASES / "short-vs-padded.csv")
    assert found == {"picnic": False, "lol": False, "bare": True, "padded": True}


def share_right(half):
    """The share of a half of the behavioural suite that gets its label."""
    cases = pd.read_csv(CASES / f"stances_{half}.csv")
    texts = cases[["quote", "response"]].stack().rename("text").reset_index(0)
    found = applying.agreement(texts.set_axis(["conversation_id", "text"], axis=1))
    return (found["label"].to_numpy() == cases["label"]).mean()


MISSED = pytest.mark.xfail(reason="85% are right", raises=AssertionError, strict=True)


@pytest.mark.parametrize("half", ["development", pytest.param("held_out", marks=MISSED)])
def test_nine_in_ten_of_the_behavioural_suite_are_right(half):
    assert share_right(half) >= 0.9


def test_the_held_out_half_is_no_worse_than_the_manual_says():
    assert share_right("held_out") >= 0.85


def test_a_long_civil_thread_is_quiet_until_someone_is_insulting():
    writer = Writer("long")
    texts = [writer.comment("civil") for _ in range(300)]
    rows = applying.forecast(pd.DataFrame({"text": [*texts, INSULT]}))
    assert list(rows.index[rows["alarm"]]) == [300]


def test_a_comment_is_read_with_its_ancestors_and_not_with_other_branches():
    def score(other):
        texts = ["The lane should stay.", other, "Which lane do you mean?"]
        threads = pd.DataFrame({"id": list("abc"), "reply_to": [None, "a", "a"], "text": texts})
        return applying.forecast(threads)["score"][2]

    assert score(INSULT) == score("Thanks for the figures.")


def test_more_false_alarms_never_mean_fewer_and_top_gives_the_riskiest_in_order():
    file = CASES / "short-vs-padded.csv"
    counts = [
        applying.forecast(file, false_alarms=s)["alarm"].sum() for s in (0.01, 0.1, 0.5, 0.99)
    ]
    assert counts == sorted(counts)
    assert counts[0] < counts[-1]
    assert applying.forecast(file, false_alarms=0.1).equals(applying.forecast(file))
    top = applying.forecast(file, top=2)
    assert list(top["conversation_id"]) == ["bare", "bare", "padded", "padded"]
    for options in ({"false_alarms": 10}, {"false_alarms": float("nan")}, {"top": 0}):
        with pytest.raises(ThreadlabError, match="must be"):
            applying.forecast(file, **options)


def test_a_summary_is_a_fifth_of_the_words_from_both_speakers():
    writer = Writer("summary")
    texts = [" ".join(map(writer.sentence, ["aside", "claim", "civil"])) for _ in range(12)]
    chosen = applying.summarize(pd.DataFrame({"speaker": list("ab") * 6, "text": texts}))
    share = len(" ".join(chosen["text"]).split()) / len(" ".join(texts).split())
    assert share == pytest.approx(0.2, abs=0.04)
    assert set(chosen["speaker"]) == {"a", "b"}


def labelled(study):
    """Model-written threads with a study's labels."""
    writer, stances = Writer(study), itertools.cycle(["agree", "disagree", "none"])
    if study == "derailment":
        rows = [(n, text, n % 2) for n in range(70) for text in writer.context(n % 2, 3)]
        return pd.DataFrame(rows, columns=["conversation_id", "text", "derails"])
    if study == "agreement":
        rows = [
            (n // 7, writer.sentence(label), label * bool(n % 7))
            for n, label in zip(range(140), stances, strict=False)
        ]
        return pd.DataFrame(rows, columns=["conversation_id", "text", "label"])
    rows = [
        (n // 8, "ab"[n // 2 % 2], writer.sentence("claim" if n % 3 else "aside"), n % 3 > 0)
        for n in range(96)
    ]
    return pd.DataFrame(rows, columns=["conversation_id", "speaker", "text", "important"])


@pytest.mark.parametrize("study", STUDIES)
def test_train_writes_a_model_that_analyze_takes(study, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    labelled(study).to_csv("mine.csv", sep=";", index=False)
    assert main(["train", study, "mine.csv", "-o", "mine.model"]) == 0
    [area] = re.findall(r"(?m)^auroc +(\S+)", capsys.readouterr().out)
    assert float(area) > 0.7
    head = restore(tmp_path / "mine.model")
    assert (head.study, head.stack.inputs) == (study, Models().head(study).stack.inputs)
    assert main(["analyze", "mine.csv", "--model", "mine.model"]) == 0
    assert capsys.readouterr().err.count("so the shipped one is used") == 2
    assert {file.name for file in tmp_path.iterdir()} == {"mine.csv", "mine.model", "mine.html"}


@pytest.mark.parametrize(
    ("change", "output", "message"),
    [
        (lambda rows: rows.drop(columns="label"), "model", "label"),
        (lambda rows: rows[:21], "model", "Cannot cut 3 groups"),
        (lambda rows: rows, "mine.csv", "is the input"),
    ],
)
def test_train_refuses_and_writes_nothing(change, output, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    change(labelled("agreement")).to_csv("mine.csv", index=False)
    before = Path("mine.csv").read_bytes()
    assert main(["train", "agreement", "mine.csv", "-o", output]) == 1
    assert message in capsys.readouterr().err
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("study", STUDIES)
def test_a_shipped_model_is_small_and_its_card_has_its_recipe_and_scores(study):
    head, beyond = Models().head(study), load_settings().beyond
    assert head.encoder == beyond.encoder.at(head.encoder.precision)
    assert sum(file.stat().st_size for file in MODELS.iterdir()) < 30_000_000
    card = (MODELS / f"{study}.md").read_text()
    [recipe] = re.findall(r"the recipe `(\w+)`", card)
    assert head.stack.inputs == getattr(beyond, study).recipes[recipe]
    assert len(re.findall(r"(?m)^\| \w+ \| (?:yes|no) \| 0\.\d{3} \(", card)) > 3
    assert ("alarms on ordinary traffic are false" in card) == (study == "derailment")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "positive"), [("summarization", "important"), ("derailment", "derails")]
)
def test_a_card_has_the_scores_of_the_corpora_that_were_left_out(sample, study, positive):
    card, file = sample.make(f"models/{study}.md", f"beyond/{study}/shipped/predictions.parquet")
    [recipe] = re.findall(r"the recipe `(\w+)`", text := card.read_text())
    tested = pd.read_parquet(file).query(f"model == '{recipe}'").groupby("test")
    assert len(tested) > 1
    for test, rows in tested:
        area = roc_auc_score(rows["label"] == positive, rows["score"])
        assert re.search(rf"\| {test} \|.* {area:.3f} \(", text)
