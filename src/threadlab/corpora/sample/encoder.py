"""A tiny BERT with random weights, so that the sample and the tests need no download."""

import re
import string
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

from threadlab.corpora.sample.writer import PHRASES

MAX_TOKENS = 512


def build(folder: Path) -> None:
    """Job: write the model and its tokenizer to `folder`."""
    words = re.findall(r"[a-z]+", " ".join(map(" ".join, PHRASES.values())).lower())
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokens = [*special, *sorted({*words, *string.punctuation})]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary, model_max_length=MAX_TOKENS).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokens), num_hidden_layers=2, type_vocab_size=1, **sizes)
    BertModel(config).save_pretrained(folder)
