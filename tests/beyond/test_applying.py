"""The models on a user's threads."""

import csv
import html
import io
import json
import logging
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from threadlab import applying
from threadlab.agreement.beyond import inputs as stances
from threadlab.agreement.beyond.problem import describe_labelled
from threadlab.agreement.experiments.correction import HARD
from threadlab.applying.comments import read_comments
from threadlab.applying.forecasts import forecast
from threadlab.applying.heads import Models
from threadlab.applying.page import render
from threadlab.applying.summaries import scored_sentences
from threadlab.cli import main
from threadlab.encoders.pieces import Pieces
from threadlab.learning.stacking.stored import restore
from threadlab.summarization.beyond import inputs as summaries

pytestmark = pytest.mark.slow

HOSTILE = "=1+1 <script>alert(1)</script> {{ 7 * 7 }} \x1b[31m & \"q\" 'q' $x"
ODD = pd.DataFrame(
    [
        ("a", "007", None, "NA", "The bus lane works. It saves ten minutes."),
        ("a", "1e5", "007", None, ""),
        ("a", "3", "1e5", "null", "[deleted]"),
        ("a", "4", "gone", "Ёлка", "🙂🙂 Это неверно. 这不对。真的吗？"),
        ("a", "5", "5", "NA", "> It saves ten minutes."),
        ("a", "6", "007", "NA", "> The bus lane works.\nNo, it fails. " + "Fares rise. " * 3000),
        ("b", "007", None, None, "! " * 20000),
        ("c", "1", None, None, ""),
        (HOSTILE, HOSTILE, None, HOSTILE, HOSTILE),
        (HOSTILE, "2", HOSTILE, "@b", "null"),
    ],
    columns=["conversation_id", "id", "reply_to", "speaker", "text"],
    index=list("qrstuvwxyz"),
)


def test_forecasts_equal_the_evaluations(trained):
    rows = pd.read_parquet(trained.run / "derailment/wiki_thinned/by_comment.parquet")
    scored = applying.forecast(rows.query("part == 'test'"), model=trained.folder)
    tested = trained.predictions["derailment"].query("model == 'portable'")
    assert np.ptp(scored["score"]) > 0.1
    assert scored["score"].to_numpy() == pytest.approx(
        np.concatenate(list(tested["prefixes"])), abs=2e-4
    )
    alarms = scored.groupby("conversation_id", sort=False)["alarm"].any()
    assert list(alarms) == list(tested["prediction"] == "derails")


def test_agreement_equals_the_evaluations(trained):
    pairs = pd.read_parquet(trained.run / "agreement/iac_spans/items.parquet")
    data = describe_labelled(pairs, trained.run / "beyond/agreement/vectors/responses", HARD)
    stack = restore(trained.folder / "agreement.safetensors").stack
    expected = stances.decide(stack.logits(data, stances.combiner_inputs))
    texts = data.rows[["quote", "response"]].stack().rename("text")
    found = applying.agreement(
        texts.reset_index(0).set_axis(["conversation_id", "text"], axis=1), model=trained.folder
    )
    assert found["label"].nunique() == 3
    assert list(found["label"]) == list(expected["prediction"])
    assert list(found["score"]) == pytest.approx(list(expected["score"]), abs=0.011)


def test_sentence_scores_equal_the_evaluations(trained):
    rows = pd.read_parquet(trained.run / "summarization/argument_dialogues/items.parquet")
    data = summaries.describe(
        rows,
        Pieces.load(
            trained.run / "beyond/summarization/vectors/sentences", "argument_dialogues"
        ).mean(),
    )
    stack = restore(trained.folder / "summarization.safetensors").stack
    turns = rows.groupby(["conversation_id", "id", "speaker"], sort=False)["text"].agg("\n".join)
    found = scored_sentences(read_comments(turns.reset_index()), Models(trained.folder))
    assert list(found["text"]) == list(rows["text"])
    expected = summaries.importance(stack.logits(data, summaries.combiner_inputs))
    assert found["score"].to_numpy() == pytest.approx(expected, abs=2e-4)


def test_every_odd_comment_is_accounted_for(trained):
    risks = applying.forecast(ODD, model=trained.folder)
    assert risks[["conversation_id", "id"]].equals(ODD[["conversation_id", "id"]])
    assert risks["score"].between(0, 1).all()
    assert (
        risks["score"]["q"] == risks["score"]["r"] == risks["score"]["s"] > risks["score"]["x"] == 0
    )
    labels = applying.agreement(ODD, model=trained.folder)
    assert labels["reply_to"].to_dict() == ODD["reply_to"][list("rstvz")].to_dict()
    assert set(labels["label"][["r", "s"]]) == {"none"}
    chosen = applying.summarize(ODD, sentences=99, model=trained.folder)
    assert list(chosen["text"][chosen["conversation_id"] == "a"]) == [
        *(
            "The bus lane works.",
            "It saves ten minutes.",
            "🙂🙂 Это неверно.",
            "这不对。",
            "真的吗？",
        ),
        *("No, it fails.", "Fares rise."),
    ]
    assert set(applying.summarize(ODD, model=trained.folder).index) >= {"w"}


@pytest.mark.parametrize("function", [applying.summarize, applying.forecast, applying.agreement])
def test_a_thread_of_one_empty_comment(trained, function):
    rows = function(pd.DataFrame({"text": [""]}), model=trained.folder)
    assert len(rows) == (function is applying.forecast)
    assert "score" in rows


def test_the_summary_of_a_very_long_thread_is_bounded(trained):
    texts = [f"Route{n} stop{n} runs late." for n in range(600)]
    assert len(applying.summarize(pd.DataFrame({"text": texts}), model=trained.folder)) == 50


def test_a_score_depends_on_no_later_comment_and_no_other_thread(trained):
    texts = pd.read_parquet(trained.run / "derailment/wiki_thinned/by_comment.parquet")[["text"]][
        :60
    ]
    whole = applying.forecast(texts, model=trained.folder)["score"]
    mixed = pd.concat(
        [texts[:20].assign(conversation_id="a"), texts[40:].assign(conversation_id="b")]
    )
    start = applying.forecast(
        mixed.sample(frac=1, random_state=0).reset_index(names="timestamp"), model=trained.folder
    )
    assert list(start.query("conversation_id == 'a'")["score"]) == pytest.approx(
        list(whole[:20]), abs=2e-4
    )


@pytest.mark.parametrize("function", [applying.summarize, applying.forecast, applying.agreement])
def test_markup_and_quoted_words_change_no_result(trained, function):
    plain = ["The bus lane works.", "No, it fails. Fares rise."]
    marked = [
        "<p>The bus lane <b>works</b>.</p>",
        "> The bus lane works.\n\nNo, it *fails*. Fares rise.\n\n-- \nElm\nelm@example.org",
    ]
    expected, found = (
        function(pd.DataFrame({"text": texts}), model=trained.folder) for texts in (plain, marked)
    )
    pd.testing.assert_frame_equal(found, expected)


@pytest.fixture
def command(trained, tmp_path, monkeypatch, capsys):
    """Runs in a folder that holds `my odd.csv`, and returns the status and what was printed."""
    monkeypatch.chdir(tmp_path)
    for name, value in (("handlers", []), ("propagate", True), ("level", logging.NOTSET)):
        monkeypatch.setattr(logging.getLogger("threadlab"), name, value)
    ODD.to_csv("my odd.csv", index=False)

    def run(name, *arguments, file="my odd.csv"):
        return main([name, file, "--model", str(trained.folder), *arguments]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("forecast", "score alarm"),
        ("agreement", "reply_to label score"),
        ("summarize", "speaker text score"),
    ],
)
def test_each_format(command, tmp_path, name, keys):
    status, out, err = command(name, "--format", "jsonl")
    rows = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert {" ".join(row) for row in rows} == {f"conversation_id id {keys}"}
    assert rows[-1]["conversation_id"] == HOSTILE
    assert "Comments: 10. Conversations: 4." in err
    assert "is from the sample run, so its scores mean nothing" in err
    cells = list(csv.reader(io.StringIO(command(name, "--format", "csv")[1])))
    assert len(cells) == len(rows) + 1
    assert cells[-1][0] == f"'{HOSTILE}"
    assert not any(cell.startswith(("=", "@")) for row in cells for cell in row)
    table = command(name)[1]
    assert table.startswith("conversation_id  ")
    assert "\x1b" not in table
    assert command(name, "-o", "out.CSV")[1] == ""
    with (tmp_path / "out.CSV").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == cells
    assert {file.name for file in tmp_path.iterdir()} == {"my odd.csv", "out.CSV", "cache"}
    assert [folder.name for folder in (tmp_path / "cache").iterdir()] == ["exports"]


def test_the_page_shows_every_comment_as_text(command, tmp_path):
    assert command("analyze")[0] == command("analyze")[0] == 0
    page = (tmp_path / "my odd.html").read_text()
    assert page.count("<article") == len(ODD)
    assert page.count("<polyline") == page.count("<h3>Summary") == 4
    assert "<script" not in page
    assert all(text.strip() in html.unescape(page) for text in ODD["text"])
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(re.findall(r' id="(\w+)"', page))
    assert "Charter" in page
    assert page.count("<blockquote>") == 2
    assert '<p dir="auto">No, it fails.' in page


def test_the_page_puts_risk_first_indents_branches_and_links_every_alarm(trained):
    rows = [("long", str(n), str(n - 1) if n else None, f"Route {n} is late.") for n in range(200)]
    links = zip("abcd", [None, "a", "a", "b"], strict=True)
    rows += [("tree", name, parent, f"Reply {name}.") for name, parent in links]
    comments = read_comments(
        pd.DataFrame(rows, columns=["conversation_id", "id", "reply_to", "text"])
    )
    models = Models(trained.folder)
    scores = forecast(comments, models).set_axis(comments.index)
    middle = scores["score"].median()
    models._heads["derailment"] = models.head("derailment")._replace(threshold=middle)
    page = "".join(render("t", comments, models))
    linked = re.findall(
        r'href="#c(\d+)"', "".join(re.findall(r'(?s)<p class="alarms">.*?</p>', page))
    )
    assert sorted(map(int, linked)) == list(scores.index[scores["score"] > middle])
    peaks = scores.groupby("conversation_id")["score"].max().sort_values(ascending=False)
    openings = {"long": "Route 0 is late.", "tree": "Reply a."}
    assert re.findall(r"<h2><bdi>(.*?)</bdi>", page) == [openings[name] for name in peaks.index]
    depths = re.findall(r'(?s)--depth: (\d).*?<p dir="auto">(\w+ \w+)', page)
    assert [f"{depth}{text[-1]}" for depth, text in depths if "Reply" in text] == [
        "0a",
        "1b",
        "2d",
        "1c",
    ]
    assert {depth for depth, text in depths if "Route" in text} == {"0"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["forecast", "-o", "my odd.csv"], "is the input"),
        (["forecast", "-o", "absent/out.csv"], "a folder that exists"),
        (["forecast", "-o", "out.xlsx"], "or give --format"),
        (["forecast", "--model", "."], "holds no derailment.safetensors"),
        (["agreement", "--model", "my odd.csv"], "is not an exported model"),
        (["summarize", "--sentences", "0"], "at least 1"),
        (["forecast", "--false-alarms", "5%"], "one fixed threshold"),
        (["analyze"], "my odd.html exists already"),
    ],
)
def test_a_mistake_gets_a_message_and_loses_nothing(command, tmp_path, arguments, message):
    (tmp_path / "my odd.html").write_text("Mine.")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    status, out, err = command(*arguments)
    assert (status, out) == (1, "")
    assert message in err.splitlines()[-1]
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "heavy"), [(["--help"], "pandas"), (["forecast", "absent.csv"], "torch")]
)
def test_help_and_refusals_import_nothing_heavy(arguments, heavy):
    command = [sys.executable, "-X", "importtime", "-m", "threadlab", *arguments]
    printed = subprocess.run(command, capture_output=True, text=True).stderr
    assert "threadlab.cli" in printed
    assert not re.search(rf"\| +{heavy}$|Traceback", printed, re.MULTILINE)
