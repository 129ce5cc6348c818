import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from threadlab.corpora.forum_text import gather
from threadlab.summarization.dialogue_acts import read_posts, train_tagger
from threadlab.summarization.experiments.extracts import grams, pyramid_score, rouge
from threadlab.summarization.features import describe
from threadlab.summarization.selection import gold_cut
from threadlab.summarization.surface import readability
from threadlab.text.lexicon import Lexicon


def test_readability():
    # Four words, 20 letters, seven syllables, one word of three.
    scores = readability("The elephant ate apples.")
    assert (scores["words"], scores["letters"]) == (4, 20)
    assert scores["flesch"] == pytest.approx(206.835 - 1.015 * 4 - 84.6 * 7 / 4)
    assert scores["kincaid"] == pytest.approx(6.62)
    assert scores["automated"] == pytest.approx(4.12)
    assert scores["coleman_liau"] == pytest.approx(0.0588 * 500 - 0.296 * 25 - 15.8)
    assert (scores["fog"], scores["lix"]) == pytest.approx((11.6, 29))
    assert scores["smog"] == pytest.approx(8.8418, abs=1e-4)


def test_context_comes_from_earlier_sentences_of_the_same_conversation(tables):
    texts = ["When is the vote on the bus?", "Yes, I agree about the park.", "I hate it.", "A bus."]
    sentences = pd.DataFrame({"conversation_id": list("aaab"), "id": list("xxyz"), "text": texts})
    found = describe(
        sentences, Lexicon({"travel": ["bus"]}), train_tagger(read_posts(tables("nps_chat")))
    )
    assert list(found["categories/travel"] > 0) == [True, False, False, True]
    assert list(found["previous_categories/travel"] > 0) == [False, True, False, False]
    assert list(found["dialogue_acts/whQuestion_1_back"]) == [0, 1, 0, 0]
    assert list(found["dialogue_acts/whQuestion_2_back"]) == [0, 0, 1, 0]
    assert list(found["dialogue_acts/Accept_1_back"]) == [0, 0, 1, 0]
    assert list(found["position/in_dialogue"]) == [0, 0.5, 1, 0]
    assert list(found["position/opens_turn"]) == [1, 0, 1, 1]
    assert found["sentiment/compound"][1] > 0 > found["sentiment/compound"][2]


def test_the_gold_cut_is_per_conversation_and_prefers_the_earlier():
    sentences = pd.DataFrame({"conversation_id": list("aaabbc"), "important": [0, 1, 1, 1, 0, 0]})
    assert list(gold_cut(sentences, [0.2, 0.2, 0.9, -5, -4, 9])) == [
        True,
        False,
        True,
        False,
        True,
        False,
    ]


TEXT = st.lists(st.sampled_from(["Bus,", "tram", "it's", "20"]), max_size=12).map(" ".join)


@given(TEXT, TEXT, st.sampled_from([1, 2]))
def test_rouge_agrees_with_the_reference_package(extract, summary, size):
    [expected] = RougeScorer([f"rouge{size}"]).score(summary, extract).values()
    assert rouge(grams(extract, size), [grams(summary, size)]) == pytest.approx(expected.fmeasure)


def test_a_unit_counts_once_in_the_pyramid_score():
    assert pyramid_score(["a", "a", "c"], {"a": 5, "b": 4, "c": 3}) == 8 / 12


def test_word_vectors_never_see_a_tested_thread(tables, tmp_path):
    posts = pd.read_parquet(tables("iac") / "utterances.parquet")
    copied = posts[posts["conversation_id"] == "3"]
    copied.head(1).assign(text=lambda own: own["text"].str.upper()).to_parquet(
        tmp_path / "utterances.parquet"
    )
    gather(tables("iac"), [tmp_path], 10**9, 0, tmp_path / "text")
    assert len((tmp_path / "text").read_text().splitlines()) == len(posts) - len(copied)
