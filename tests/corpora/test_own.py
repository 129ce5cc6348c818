"""A user's labelled files."""

from importlib import import_module

import pytest

from threadlab.corpora.schemas import UTTERANCES, validate
from threadlab.errors import ThreadlabError

ATTACKS = "conversation_id,text,Attack\na,one,\na,two,YES\na,three,\nb,one,no\nb,two,\nc,one,1\n"
DERAILS = "conversation_id,text,derails,thread\na,one,,t\na,two,yes,\nb,one,0,t\n"
STANCES = (
    'conversation_id,text,label\na,one,\na,"> one\nYes.",Agree\na,Hm.,\na,No.,DISAGREE\nb,x,none\n'
)


def read(tmp_path, reader, content, name="mine.csv", **options):
    (tmp_path / name).write_text(content, encoding=options.get("encoding", "utf-8"))
    module = import_module(f"threadlab.corpora.readers.{reader}")
    tables = module.read(tmp_path / name, **options)
    schemas = {"utterances": UTTERANCES} | module.SCHEMAS
    return {name: validate(schema, tables[name], name) for name, schema in schemas.items()}


def test_an_attack_and_all_after_it_are_withheld(tmp_path, caplog):
    tables = read(tmp_path, "own_outcomes", ATTACKS)
    assert "open with an attack: 1" in caplog.text
    assert list(tables["utterances"]["id"]) == ["a:1", "b:4", "b:5"]
    assert tables["outcomes"].to_numpy().tolist() == [
        ["a", True, "a", "all"],
        ["b", False, "b", "all"],
    ]


def test_a_conversations_label_may_stand_on_any_row(tmp_path):
    tables = read(tmp_path, "own_outcomes", DERAILS)
    assert len(tables["utterances"]) == 3
    assert tables["outcomes"][["derails", "group"]].to_numpy().tolist() == [
        [True, "t"],
        [False, "t"],
    ]


def test_only_labelled_replies_are_pairs(tmp_path):
    tables = read(tmp_path, "own_stances", STANCES)
    assert tables["stances"].to_numpy().tolist() == [
        ["a:1", "a:2", "one", "agree"],
        ["a:3", "a:4", "Hm.", "disagree"],
    ]
    assert tables["utterances"]["text"][1] == "Yes."


def test_labels_and_comments_may_be_named_in_a_nested_file_of_any_encoding(tmp_path):
    content = """{"result": {"posts": [
        {"id": 1, "body": "Café?"},
        {"id": 2, "parent_id": 1, "body": "Yes.", "coded": {"stance": "agree"}},
        {"id": 3, "parent_id": 1, "body": "No.", "coded": {"stance": "disagree"}}]}}"""
    options = {
        "columns": {"label": "coded.stance"},
        "records": "result.posts",
        "encoding": "cp1252",
    }
    tables = read(tmp_path, "own_stances", content, "mine.json", **options)
    assert tables["stances"].to_numpy().tolist() == [
        ["1:1", "1:2", "Café?", "agree"],
        ["1:1", "1:3", "Café?", "disagree"],
    ]


def test_a_label_under_another_name_is_read_with_the_option_that_the_error_names(tmp_path):
    content = ATTACKS.replace("Attack", "toxic")
    with pytest.raises(ThreadlabError, match=r"text, toxic\..*attack=COLUMN.*params\.yaml"):
        read(tmp_path, "own_outcomes", content)
    tables = read(tmp_path, "own_outcomes", content, columns={"attack": "toxic"})
    assert list(tables["outcomes"]["derails"]) == [True, False]


def test_the_column_for_folds_is_not_taken_for_the_conversation(tmp_path):
    with pytest.raises(ThreadlabError, match="conversation_id="):
        read(tmp_path, "own_outcomes", "text,derails,thread\none,yes,t\ntwo,no,u\n")


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        ("own_outcomes", ATTACKS.replace("Attack", "toxic"), "no column named attack"),
        ("own_outcomes", ATTACKS.replace("YES", "maybe"), "line 3: attack must be yes or no"),
        ("own_outcomes", ATTACKS.replace("YES", ""), "needs both"),
        ("own_outcomes", ATTACKS + "b,more,\n" * 200, "line 206: .* at most 200 comments"),
        ("own_outcomes", DERAILS.replace("one,,", "one,no,"), "line 3: derails needs one value"),
        ("own_outcomes", DERAILS.replace("0", ""), "line 4: derails needs one value"),
        ("own_stances", STANCES.replace("Agree", "yes"), "line 3: label must be agree"),
        ("own_stances", STANCES.replace("x,none", "x,agree"), "line 7: .* parent is not there"),
        ("own_stances", STANCES.replace("conversation_id", "c"), "no column named conversation_id"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_the_cause(tmp_path, reader, content, message):
    with pytest.raises(ThreadlabError, match=rf"mine\.csv.*{message}"):
        read(tmp_path, reader, content)
