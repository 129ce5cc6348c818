"""What the models are given for each of the model-written files in `cases/`."""

from pathlib import Path

import pytest

from threadlab.applying.comments import read_comments
from threadlab.text.tokens import sentences

CASES = Path(__file__).parent / "cases"
THANKS = "Yes, I agree. Good point, thank you."


def said(file):
    """Return the sentences of each comment."""
    return list(read_comments(CASES / file)["authored"].map(sentences))


def test_wrapped_and_flowed_comments_have_the_same_sentences():
    comments = said("hard-wrapped.csv")
    assert comments[:3] == comments[3:]
    assert list(map(len, comments)) == [2] * 6


def test_abbreviations_and_list_numbers_end_no_sentence():
    first, second, third = said("abbreviations.csv")
    assert [sentence.split()[0] for sentence in first + second] == ["The", "It", "Prof.", "Taxis,"]
    assert third == [
        "Two things are wrong with that study:",
        "1. It counted cars for one week only.",
        "2. It ignored the new ring road.",
    ]


def test_a_sentence_ends_inside_curly_quotes_and_bold_text():
    assert said("curly-quotes.csv") == [
        [
            "The mayor told us “the bridge will stay open.”",
            "Two weeks later the council voted to close it.",
            "Her deputy wrote this is final.",
            "Nobody has explained the change.",
        ]
    ]


def test_no_quoted_words_are_given_to_the_replier():
    assert said("reddit-quotes.csv") == [["Here is the survey."], ["That survey is nonsense."]] * 2


def test_entities_are_decoded():
    assert said("reddit-entities.jsonl") == [
        [
            "Repairs & patrols on the bridge cost > 2 million a year, so it should close.",
            "That is my view.",
        ],
        [],
        ["No, that figure includes the ferry."],
    ]


def test_html_leaves_no_tags_and_a_lone_image_is_empty():
    assert said("html-body.csv") == [
        [],
        ["The export fails when the name has a space.", "It's fixed in the next release."],
    ]


def test_a_paragraph_tag_ends_a_quotation():
    reply = read_comments(CASES / "html-quote.jsonl").iloc[1]
    assert reply["authored"] == "No, that is wrong. Shops are losing trade."
    assert reply["quoted"] == "The bus lane should stay."


@pytest.mark.parametrize(
    ("file", "words", "replies"),
    [("email.csv", THANKS, 5), ("email-agreement.csv", "Agreed.", 2), ("wiki-talk.csv", THANKS, 4)],
)
def test_every_way_of_quoting_gives_the_same_pair(file, words, replies):
    comments = read_comments(CASES / file)
    pairs = comments.dropna(subset="parent")[["quote", "authored"]].to_numpy().tolist()
    assert pairs == [[comments["text"].iloc[0], words]] * replies
