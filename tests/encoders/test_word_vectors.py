"""Fitting word vectors, and reading them from files."""

import gzip
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadlab.encoders.glove import cooccurrences, fit_glove
from threadlab.encoders.word2vec import commonest, fit_word2vec
from threadlab.encoders.word_vectors import read_vectors
from threadlab.errors import ThreadlabError

TEXT = b"3 2\nbus 1 2 \ntram 3 4 \ntram 5 6 \n"
# As a float, the first number has a space and a line feed among its bytes.
BINARY = b"2 2\nbus  \n \n" + struct.pack("<f", 2) + b"\ntram " + struct.pack("<2f", 3, 4) + b"\n"
GLOVE = b"bus 1 2\n. . . 0 0\ntram 3 4\n"


def test_cooccurrences_fall_with_distance_and_stop_at_a_text_end():
    counts = cooccurrences([[0, 1, 2], [0, -1, 1]], 3, window=2).toarray()
    assert counts.tolist() == [[0, 1.5, 0.5], [1.5, 0, 1], [0.5, 1, 0]]


def test_glove_puts_words_with_like_neighbours_together():
    random = np.random.default_rng(0)
    texts = [random.integers(5, size=30) + 5 * (n % 2) for n in range(100)] + [range(10)] * 3
    vectors = fit_glove(cooccurrences(texts, 10, 9), 4, epochs=300, seed=0)
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=-1)
    assert distances[:5, :5].mean() < distances[:5, 5:].mean() / 2


def test_word2vec_puts_words_of_one_topic_together_and_repeats_itself():
    random = np.random.default_rng(0)
    posts = [[f"{n % 4}-{word}" for word in random.integers(50, size=20)] for n in range(1000)]
    vocabulary = commonest(posts, 200)
    vectors, again, other = (fit_word2vec(posts, vocabulary, 16, 5, seed) for seed in (0, 0, 1))
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    topics = np.array([word[0] for word in vocabulary])
    assert (topics[(unit @ unit.T - 2 * np.eye(200)).argmax(1)] == topics).all()
    assert np.array_equal(vectors, again)
    assert not np.array_equal(vectors, other)


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=400), max_size=6))
def test_word2vec_gives_a_finite_vector_for_each_word_of_any_text(posts):
    vocabulary = commonest(posts, 3)
    vectors = fit_word2vec(posts, vocabulary, 4, 2, 0)
    assert vectors.shape == (len(vocabulary), 4)
    assert np.isfinite(vectors).all()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.txt", TEXT),
        ("own.txt", TEXT.replace(b"\n", b"\r\n") + b"\r\n"),
        ("own.bin", BINARY),
        ("own.bin", BINARY.replace(b"\ntram", b"tram")[:-1]),
        ("own.bin.gz", gzip.compress(BINARY, mtime=0)),
        ("glove.txt", GLOVE),
        ("glove.txt.gz", gzip.compress(GLOVE, mtime=0)),
    ],
    ids=range(7),
)
def test_vector_files_of_each_format(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = read_vectors(tmp_path / name, "own" in name, {"tram", "absent"})
    assert {word: list(vector) for word, vector in found.items()} == {"tram": [3, 4]}


def test_a_binary_file_is_read_across_its_chunks(tmp_path):
    matrix = np.random.default_rng(0).normal(size=(2000, 300)).astype("<f4")
    records = (f"é{n} ".encode() + row.tobytes() + b"\n" for n, row in enumerate(matrix))
    (tmp_path / "own.bin").write_bytes(b"2000 300\n" + b"".join(records))
    found = read_vectors(tmp_path / "own.bin", True, [f"é{n}" for n in range(2000)])
    assert np.array_equal(list(found.values()), matrix)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.txt", GLOVE),
        ("own.txt", TEXT[:-5]),
        ("own.bin", BINARY[:-4]),
        ("own.bin.gz", BINARY),
        ("glove.txt", TEXT),
        ("glove.txt", b""),
    ],
    ids=range(6),
)
def test_a_file_that_is_cut_short_or_of_another_kind_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ThreadlabError, match="is not a file of"):
        read_vectors(tmp_path / name, "own" in name, {"tram"})
