"""Cutting plain text into sentences. Every example is model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threadlab.text.segmentation import WINDOW
from threadlab.text.tokens import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["i agree.", "you are wrong.", "ok?", "fine"],
        ["It is approx. 40 km, incl. the ferry.", "Go on Sat. or not at all."],
        ["We need vans, buses etc.", "Nobody objects."],
        ["Sad :( it rained.", "It stopped.", "Happy :) again."],
        ['Use a 5" nail.', 'A 6" nail splits it.'],
        ["See https://example.org/a?B=1&c=D.E!f now.", "Use pandas.DataFrame here."],
        ['She said "Stop. Now."', "We did."],
        ["1. Open it.", "Wait.", "2. Shut it."],
        ["Trust me.", "it is ok.", "I said no.", "Bus no. 5 is late."],
        ["a) cost", "b) noise"],
        ["🙂 Это неверно.", "Почему?"],
    ],
)
def test_sentences_with_spaces_between_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_sentences_with_no_spaces_between_them():
    expected = ["这不对。", "真的吗？！", "「はい。」と言った。", "好"]
    assert sentences("".join(expected)) == expected


def test_a_long_passage_in_quotation_marks_is_cut():
    inside = ["(It is old.)", *["The bridge is closed to cars."] * 20]
    expected = ['"It opened.', *inside, 'It fell."', "We left."]
    assert sentences(" ".join(expected)) == expected


def test_a_line_longer_than_the_window_is_cut_as_a_short_one_is():
    expected = [f"Dr. Elm counted {number} vans." for number in range(WINDOW // 5)]
    expected[50] = "It went on" + " and on" * WINDOW + "."
    assert sentences(" ".join(expected)) == expected


@settings(max_examples=200)
@given(
    st.text(st.sampled_from("aB1 .!?\"'“”()。\n\t\xa0é🙂") | st.characters(codec="utf-8")),
    st.sampled_from([1, 150]),
)
def test_cutting_loses_only_spaces(text, repeats):
    found = sentences(text * repeats)
    assert "".join("".join(found).split()) == "".join(text.split()) * repeats
    assert all(sentence and sentence == sentence.strip() for sentence in found)
