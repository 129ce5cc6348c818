"""Text as `cga_validation` holds it: passed through an uncased BERT tokenizer and back."""

import re

from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

CLOSED_UP = re.compile(r" ([.?!,])| (') ")


def respace(text: str) -> str:
    """Lower-case `text`, drop its accents, and space its punctuation as that round trip does."""
    pieces = BertPreTokenizer().pre_tokenize_str(BertNormalizer().normalize_str(text))
    return CLOSED_UP.sub(r"\1\2", " ".join(piece for piece, _ in pieces))
