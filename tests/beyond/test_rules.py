"""The parts of the shipped models that are rules: pieces, stances, alarms and selection."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from threadlab.agreement.beyond.stance import normalised, reading, scoped
from threadlab.applying.selection import Candidate, choose
from threadlab.encoders.pieces import MOST_CHARACTERS, MOST_WORDS, Pieces, cut
from threadlab.learning.stacking.alarms import band, calibrate

TEXTS = st.lists(st.sampled_from(["bus", " ", ". ", "?", "\n", "字。", "a " * 50, "x" * 500])).map(
    "".join
)


@given(TEXTS)
def test_pieces_are_short_and_lose_nothing(text):
    pieces = cut(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(len(p) <= MOST_CHARACTERS and len(p.split()) <= MOST_WORDS for p in pieces)
    assert cut(text, 2) == pieces[:2]


@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=4), min_size=1, max_size=5))
def test_pieces_are_pooled_text_by_text(texts):
    pieces = Pieces.of(texts, lambda flat: np.array(flat, float)[:, None])
    backwards = pieces.take(range(len(texts))[::-1])
    assert list(backwards.mean()[::-1, 0]) == pytest.approx(list(map(np.mean, texts)))
    assert list(pieces.peak(pieces.vectors)[:, 0]) == list(map(max, texts))
    assert list(pieces.first()[:, 0]) == [text[0] for text in texts]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("I agree.", "agrees"),
        ("i dont agree", "disagrees"),
        ("I don’t think you’re right.", "disagrees"),
        ("I don't disagree.", "agrees"),
        ("I couldn't agree more!", "agrees"),
        ("I couldn't disagree more.", "disagrees"),
        ("You're not wrong.", "agrees"),
        ("No, you're wrong.", "disagrees"),
        ("Yes, but it costs too much.", "concedes"),
        ("Do you agree with the mayor?", "asks"),
        ("They agree on a date next week.", "silent"),
        ("Turn right at the lights.", "silent"),
        ("The bus lane doesn't save time.", "disagrees"),
        ("The bus lane really saves time.", "agrees"),
    ],
)
def test_a_stance_is_read_with_its_negation(response, expected):
    assert reading(normalised("The bus lane saves time."), normalised(response))[0] == expected


def test_a_negator_reaches_to_the_end_of_its_clause():
    assert " ".join(scoped(normalised("It isn't fair, but true"))) == "it is not ¬fair , but true"


def civil(random, lengths):
    """Comments with independent scores, from a calm data set and a tense one."""
    names = np.repeat(np.arange(3000), random.choice(lengths, 3000))
    rows = pd.DataFrame({"dataset": names % 2, "conversation_id": names})
    seen = rows.groupby("conversation_id").cumcount() + 1
    return rows.assign(score=expit(random.normal(names % 2 / 2)), seen=seen)


def alarms(rows, thresholds):
    alarmed = rows.assign(alarm=rows["score"] > thresholds)
    return alarmed.groupby(["dataset", "conversation_id"])[["alarm", "seen"]].max()


@pytest.mark.parametrize("share", [0.02, 0.1, 0.3])
def test_new_civil_conversations_alarm_at_the_stated_share_in_the_worst_band(share):
    random = np.random.default_rng(0)
    rule, rows = calibrate(civil(random, [2, 7, 14])), civil(random, [2, 7, 14])
    new = alarms(rows, rule.at(rule.opening(share), rows["seen"]))
    rates = new["alarm"].groupby(["dataset", band(new["seen"])]).mean()
    assert rates.max() == pytest.approx(share, abs=3 * (2 * share / 500) ** 0.5)


def test_a_long_thread_seldom_alarms_and_the_threshold_never_passes_the_ceiling():
    random = np.random.default_rng(0)
    rule, long = calibrate(civil(random, [2, 7, 14])), civil(random, [100])
    opening = rule.opening(0.1)
    assert alarms(long, opening)["alarm"].mean() > 0.5
    assert alarms(long, rule.at(opening, long["seen"]))["alarm"].mean() < 0.2
    assert opening == rule.at(opening, 4) < rule.at(opening, 100_000) < rule.ceiling


def test_a_summary_skips_a_near_repeat_and_hears_the_other_speaker():
    said = [
        ("The new bridge halves the journey across town.", 0.9, "a"),
        ("The new bridge really halves that journey across town!", 0.89, "a"),
        ("Tolls will cover its whole cost.", 0.88, "a"),
        ("The ferries were much cheaper.", 0.1, "b"),
    ]
    candidates = [Candidate(*each) for each in said]
    assert choose(candidates, None, 1000) == [0, 3, 2]
    assert choose(candidates, None, 5) == [2, 3]
    assert choose(candidates, 4, 5) == [0, 3, 2, 1]


@given(st.lists(st.tuples(st.text("ab c", min_size=1), st.integers(0, 2)), min_size=1), st.data())
def test_a_count_of_sentences_is_kept_to(said, data):
    candidates = [Candidate(text, 1 / (n + 1), who) for n, (text, who) in enumerate(said)]
    count = data.draw(st.integers(1, len(said) + 2))
    chosen = choose(candidates, count, 10)
    assert len(set(chosen)) == len(chosen) == min(count, len(said))
