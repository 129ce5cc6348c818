"""Tokenizing only the part of a text that is read gives the ids that tokenizing all of it does."""

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from threadlab.encoders.tokenizer import Tokenizer

PIECES = ["the", " bus", " lane", " ", "  ", "\n", "n't", "[SEP]", "<s>", "字", "x" * 150, ". "]


@pytest.fixture(scope="module", params=["word pieces", "bytes"])
def reference(request, tiny):
    if request.param == "word pieces":
        return AutoTokenizer.from_pretrained(tiny.name)
    trained = tokenizers.ByteLevelBPETokenizer()
    trained.train_from_iterator(["".join(PIECES)] * 3, special_tokens=["<s>", "</s>"])
    backend = tokenizers.Tokenizer.from_str(trained.to_str())
    backend.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    return PreTrainedTokenizerFast(tokenizer_object=backend)


@given(
    pieces=st.lists(st.sampled_from(PIECES)),
    repeats=st.integers(1, 60),
    limit=st.integers(3, 30),
    keep=st.sampled_from(["start", "end"]),
)
def test_the_ids_are_those_of_transformers(reference, pieces, repeats, limit, keep):
    text = "".join(pieces) * repeats
    reference.truncation_side = "right" if keep == "start" else "left"
    expected = reference(text, truncation=True, max_length=limit, split_special_tokens=True)
    found = Tokenizer(reference.backend_tokenizer.to_str(), limit)(text, keep)
    assert found.tolist() == expected["input_ids"]
