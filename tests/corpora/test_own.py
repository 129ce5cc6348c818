"""A user's labelled files."""

import pytest

from threadlab.corpora.validation import load
from threadlab.errors import ThreadlabError

ATTACKS = "conversation_id,text,Attack\na,one,\na,two,YES\na,three,\nb,one,no\nb,two,\nc,one,1\n"
DERAILS = "conversation_id,text,derails,thread\na,one,,t\na,two,yes,\nb,one,0,t\n"
STANCES = (
    'conversation_id,text,label\na,one,\na,"> one\nYes.",Agree\na,Hm.,\na,No.,DISAGREE\nb,x,none\n'
)


def read(tmp_path, reader, content):
    (tmp_path / "mine.csv").write_text(content)
    return load(reader, tmp_path / "mine.csv")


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
