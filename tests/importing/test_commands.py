"""The applying commands on awkward input, and what they write."""

import csv
import io
import json
import os
import resource
import shutil
import sys
from itertools import chain
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadlab import applying
from threadlab.applying.destinations import write_output
from threadlab.applying.output import as_csv
from threadlab.core.formulas import defused
from threadlab.errors import ThreadlabError

ESCAPE = "\x1b]0;title\x07\x9b2J"


@pytest.fixture
def rows(command):
    """Run a command, and return the named keys of each row, and the remarks."""

    def run(name, file, keys, *options):
        status, out, err = command(name, file, "--format", "jsonl", *options)
        assert status == 0, err
        found = map(json.loads, out.splitlines())
        return ["/".join(row[key] for key in keys.split()) for row in found], err

    return run


@pytest.mark.parametrize(
    ("name", "comments", "links"),
    [
        ("reddit-columns.csv", "t3_p1/a1 t3_p1/a2 t3_p1/a3", "a2/a1 a3/a2"),
        ("only-text-renamed.csv", "t3_p1/a1 t3_p2/b1", ""),
        ("near-miss-columns.csv", "A/1 A/2 A/3 B/4", "2/1 3/1"),
        ("reddit-prefixes.jsonl", "t3_p1/p1 t3_p1/c1 t3_p1/c2 t3_p1/c3", "c1/p1 c2/c1 c3/c2"),
        ("float-ids.csv", "12.0/12.0 12.0/13.0", "13.0/12.0"),
        ("convokit-no-conversation", "a1/a1 a1/a2 b1/b1 b1/b2", "a2/a1 b2/b1"),
        ("convokit-json", "a1/a1 a1/a2 b1/b1", "a2/a1"),
        ("weekday-dates.csv", "1/1 1/2 1/3", "2/1 3/2"),
        ("stray-quote.csv", "1/1 1/4", "4/1"),
        ("year9999.csv", "1/1 1/2", "2/1"),
        ("stray-quote.tsv", "1/a1f3 1/9bc0 1/77de 1/c04e", "9bc0/a1f3 77de/9bc0 c04e/77de"),
        ("binary-ids.parquet", "ff01/1 ff01/2 fe01/3 fe01/4", "2/1 4/3"),
        ("unused-column.parquet", "1/1 1/2", "2/1"),
    ],
)
def test_conversations_order_and_links(rows, cases, name, comments, links):
    assert rows("forecast", cases / name, "conversation_id id")[0] == comments.split()
    assert rows("agreement", cases / name, "id reply_to")[0] == links.split()


def test_remarks_say_what_was_taken_for_what(rows, cases):
    remarks = rows("forecast", cases / "reddit-columns.csv", "id")[1]
    assert remarks.splitlines()[:3] == [
        "Columns: link_id as conversation_id, parent_id as reply_to, author as speaker, "
        "body as text, created_utc as timestamp.",
        "Export: Reddit: a table, such as one from PRAW.",
        "Replies to an opening post that is not there, and so read as top-level: 1.",
    ]


def test_a_stray_quotation_mark_gets_a_remark_and_an_ordinary_cell_none(rows, cases):
    remark = "Line 2: a quoted cell holds what look like rows"
    assert remark in rows("forecast", cases / "stray-quote.csv", "id")[1]
    Path("a.csv").write_text('author,text\nAsh,"Hello\nWell, yes\n1,000 say so"\n')
    assert remark not in rows("forecast", "a.csv", "id")[1]


def test_a_nested_file_is_read_with_the_path_that_the_error_names(command, rows, cases):
    status, _, err = command("forecast", file := cases / "nested-discourse.json")
    assert (status, "--records post_stream.posts" in err) == (1, True)
    assert rows("summarize", file, "id speaker", "--records", "post_stream.posts")[0] == [
        "1/user_a"
    ]


def test_a_time_before_an_ambiguous_date_is_refused(command, cases):
    status, out, err = command("forecast", cases / "time-first-dates.csv")
    assert (status, out) == (1, "")
    assert "'10:00 05/01/2024' starts with the day, the month" in err


def test_the_options_on_the_command_line_and_in_python(command, rows):
    Path("a.csv").write_text('Wer,"Was, genau"\nZoë,Schön.\n', encoding="cp1252")
    options = [
        "--encoding",
        "cp1252",
        "--columns",
        "text=Was, genau,id=",
        "--columns",
        "speaker=wer",
    ]
    assert rows("summarize", "a.csv", "speaker text", *options)[0] == ["Zoë/Schön."]
    assert command("analyze", "a.csv", *options)[0] == 0
    columns = {"text": "Was, genau", "speaker": "Wer"}
    assert list(applying.summarize("a.csv", columns=columns, encoding="cp1252")["text"]) == [
        "Schön."
    ]
    frame = pd.DataFrame({"words": ["Hi."], "who": [{"login": "ash"}]}, ["q"])
    chosen = applying.summarize(frame, columns={"text": "words", "speaker": "who.login"})
    assert chosen["speaker"].to_dict() == {"q": "ash"}


@pytest.mark.parametrize("name", ["reddit-columns.csv", "reddit-prefixes.jsonl"])
def test_standard_input(command, cases, monkeypatch, name):
    shutil.copy(cases / name, name)
    with open(name) as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "is the input" in command("forecast", "-", "-o", name)[2]
        assert command("forecast", "-") == command("forecast", name)
        file.seek(0)
        assert command("analyze", "-")[0] == 0
    assert "Standard input" in Path("threads.html").read_text()


def test_a_bare_carriage_return_starts_no_row(command, cases):
    assert command("summarize", cases / "bare-cr.jsonl", "-o", "out.csv")[0] == 0
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        _, *body = csv.reader(file)
    assert len(body) == 1
    assert not any(cell.startswith("=") for cell in body[0])


@given(st.lists(st.text('=+-@1a ,;"\t\r\n\ufeff＝'), min_size=1))
def test_any_text_stays_in_its_csv_cell_and_starts_no_formula(texts):
    written = "".join(as_csv(pd.DataFrame({"id": "1", "text": texts})))
    _, *body = csv.reader(io.StringIO(written, newline=""))
    assert [cell.replace("'", "") for _, cell in body] == texts
    for separator in ",;\t":
        for cell in chain(*csv.reader(io.StringIO(written, newline=""), delimiter=separator)):
            assert not cell.lstrip(" \t\r\n\ufeff").startswith(tuple("=+-@＝")) or int(cell) < 0


def test_csv_quotes_what_another_spreadsheet_would_split_and_leaves_numbers():
    rows = pd.DataFrame({"id": ["-1", "a;=1"], "speaker": [None, "b\t=1"], "score": [-0.5, 1.0]})
    assert "".join(as_csv(rows)) == """id,speaker,score\n-1,,-0.5\n"a;'=1","b\t'=1",1.0\n"""
    assert defused("-1+1") == "'-1+1"


@pytest.mark.parametrize("target", ["corpus/utterances.json", "corpus/utterances.jsonl", "link"])
def test_no_file_of_a_corpus_is_replaced(command, cases, target):
    shutil.copytree(cases / "convokit-json", "corpus")
    os.link("corpus/utterances.json", "link")
    status, _, err = command("forecast", "corpus", "--format", "jsonl", "-o", target)
    assert (status, "is the input" in err) == (1, True)
    assert os.listdir("corpus") == ["utterances.json"]
    assert Path("link").read_bytes() == (cases / "convokit-json/utterances.json").read_bytes()
    assert command("forecast", "corpus", "-o", "corpus/scores.jsonl")[0] == 0


def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path):
    (output := tmp_path / "out.csv").write_text("Earlier.")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, before[1]))
    try:
        with pytest.raises(ThreadlabError, match=r"Cannot write .*out\.csv: File too large"):
            write_output(["x" * 2_000_000], output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["Earlier."]


def test_an_output_that_is_standard_output_is_added_to(tmp_path, monkeypatch):
    (log := tmp_path / "log").write_text("Earlier.")
    with log.open("a") as appending:
        monkeypatch.setattr(sys, "stdout", appending)
        write_output([" Later."], log)
    assert log.read_text() == "Earlier. Later."


def test_an_output_keeps_its_link_and_its_permissions_and_may_be_a_pipe(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(private)
    write_output(["New."], link)
    assert (link.is_symlink(), private.read_text()) == (True, "New.")
    assert private.stat().st_mode & 0o777 == 0o600
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_output(["Piped."], pipe)
        assert reader.read() == "Piped."


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (f"{ESCAPE},b\nx,y\n", []),
        (f"{ESCAPE},text\nx,y\n", ["-o", f"{ESCAPE}.txt"]),
        (f"text\n{ESCAPE}\n", ["--format", "csv"]),
        ("text\nx\n", ["--model", ESCAPE]),
    ],
)
def test_no_escape_reaches_a_terminal(command, monkeypatch, content, options):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    Path(f"{ESCAPE}.csv").write_text(content)
    _, out, err = command("summarize", f"{ESCAPE}.csv", *options)
    assert "title" in out + err
    assert (out + err).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("words", "message"), [([ESCAPE], "unrecognized"), (["--columns", "body"], "NAME=COLUMN, as")]
)
def test_a_mistaken_argument_gets_a_printable_message(command, capsys, words, message):
    with pytest.raises(SystemExit):
        command("forecast", "a.csv", *words)
    err = capsys.readouterr().err
    assert message in err
    assert "\x1b" not in err


def test_a_file_whose_name_is_latin_1(command):
    Path(name := os.fsdecode(b"caf\xe9.csv")).write_text("text\nHello.\n")
    status, _, err = command("analyze", name)
    assert (status, err.splitlines()[-1]) == (0, "Wrote caf?.html.")
    assert "caf?.csv" in Path(name).with_suffix(".html").read_text()


def test_a_title_is_read_with_its_body(rows, cases):
    sentences = rows("summarize", cases / "title-and-body.jsonl", "text", "--sentences", "9")[0]
    assert sentences[:2] == ["The treasurer is an idiot and a liar", "The accounts are attached."]


def test_an_index_that_is_named_as_the_ids_is_read(no_encoder, cases):
    found = applying.agreement(pd.read_csv(cases / "index-ids.csv", index_col="id"))
    assert found["reply_to"].to_dict() == {"c2": "c1", "c3": "c1"}
    assert (list(found["id"]), set(found["conversation_id"])) == (["c2", "c3"], {"c1"})


class Corpus:
    """The one method of ConvoKit's that is called. Its table has the ids as its index."""

    def get_utterances_dataframe(self):
        columns = {"text": ["Hi.", "No."], "reply_to": [None, "1"], "conversation_id": "1"}
        return pd.DataFrame(columns | {"vectors": [[], []]}, pd.Index(["1", "2"], name="id"))


@pytest.mark.parametrize(
    "threads",
    [Corpus(), ["Hi.", "No."], pd.Series(["Hi.", "No."]), [{"body": "Hi."}, {"body": "No."}]],
)
def test_python_takes_a_corpus_or_a_list(no_encoder, threads):
    assert applying.agreement(threads)[["id", "reply_to"]].to_numpy().tolist() == [["2", "1"]]


@pytest.mark.parametrize("threads", ["You are wrong. " * 40, "No.", "a\0b", 3, None, [1], {"a": 1}])
def test_python_says_what_to_pass_in_place_of_anything_else(threads):
    with pytest.raises(ThreadlabError, match=r"(?i)pass a (list|DataFrame)"):
        applying.forecast(threads)


def test_a_page_goes_to_standard_output(command, cases):
    status, out, _ = command("analyze", cases / "index-ids.csv", "-o", "-")
    assert (status, out.lower().startswith("<!doctype html"), os.listdir()) == (0, True, [])


def test_a_page_is_replaced_only_by_that_of_the_same_input(command):
    for folder, word in (("a", "Apples"), ("b", "Beans"), ("a", "Apricots")):
        Path(folder).mkdir(exist_ok=True)
        Path(folder, "notes.csv").write_text(f"text\n{word} are good.\n")
        assert command("analyze", f"{folder}/notes.csv")[0] == 0
    assert sorted(map(str, Path().glob("*.html"))) == ["notes-2.html", "notes.html"]
    assert "Apricots" in Path("notes.html").read_text()
    assert "Beans" in Path("notes-2.html").read_text()


@pytest.mark.parametrize("mode", [0o600, 0o640])
@pytest.mark.parametrize(("name", "output"), [("analyze", "a.html"), ("summarize", "a.jsonl")])
def test_an_output_is_as_private_as_its_input(command, name, output, mode):
    Path("a.csv").write_text("text\nThis is private.\n")
    Path("a.csv").chmod(mode)
    assert command(name, "a.csv", "-o", output)[0] == 0
    assert Path(output).stat().st_mode & 0o777 & ~mode == 0
