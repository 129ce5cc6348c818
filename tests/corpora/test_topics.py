import pytest

from threadlab.corpora.readers import topic
from threadlab.corpora.schemas import UTTERANCES, validate
from threadlab.errors import ThreadlabError

CLEAN = (
    'conversation_id,speaker,text,important\n007,NA,"Yes, null.",1\n007,NA,1e5,0\n007,elm,Café?,0\n'
)


def read(tmp_path, content, **options):
    file = tmp_path / "topic.csv"
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    tables = topic.read(file, **options)
    schemas = {"utterances": UTTERANCES} | topic.SCHEMAS
    return {name: validate(schema, tables[name], name) for name, schema in schemas.items()}


def test_columns_and_the_encoding_may_be_named(tmp_path):
    content = CLEAN.replace("speaker,text,important", "author,Satz,keep").encode("cp1252")
    tables = read(
        tmp_path, content, columns={"text": "Satz", "important": "keep"}, encoding="cp1252"
    )
    assert tables["sentences"].equals(read(tmp_path, CLEAN)["sentences"])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("Yes;", "Yes,"),
        CLEAN.replace(",", "\t").replace("Yes\t", "Yes,"),
        "My labels, 2026\n\n" + CLEAN.replace("\n007,elm", "\n,,,\n\n007,elm"),
        CLEAN.replace("conversation_id,speaker", "Conversation ID , SPEAKER"),
        CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ", no\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("NA,1e5", "Na,1e5"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    tables = read(tmp_path, content)
    assert tables["sentences"][["id", "group", "text", "important"]].to_numpy().tolist() == [
        ["007:0", "007", "Yes, null.", True],
        ["007:0", "007", "1e5", False],
        ["007:1", "007", "Café?", False],
    ]
    assert list(tables["utterances"]["speaker"]) == ["na", "elm"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("important", "label"), "no column named important"),
        (CLEAN.replace("?,0", "?,maybe"), "line 4: important must be"),
        (CLEAN.replace("1e5", ""), "line 3: text is empty"),
        (CLEAN.replace('"', ""), "line 2: more cells than the header"),
        (CLEAN.replace("Café", '"Café'), "line 4"),
        (CLEAN.replace(",1\n", ",0\n"), "both important and unimportant"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        ("", "no column named"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, content, message):
    with pytest.raises(ThreadlabError, match=rf"topic\.csv.*{message}"):
        read(tmp_path, content)
