"""The data sets that are not simply a whole corpus. Each is named in the corpus catalogue."""

import re

import pandas as pd
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from threadlab.corpora.overlap import overlaps
from threadlab.derailment.items import joined_text

CLOSED_UP = re.compile(r" ([.?!,])| (') ")


def respace(text: str) -> str:
    """Lower-case `text`, drop its accents, and space its punctuation as that round trip does."""
    pieces = BertPreTokenizer().pre_tokenize_str(BertNormalizer().normalize_str(text))
    return CLOSED_UP.sub(r"\1\2", " ".join(piece for piece, _ in pieces))


def wiki_thinned(thinned: pd.DataFrame) -> pd.DataFrame:
    """Return the train and test parts, without `val`, which `wiki_validation` tests on."""
    return thinned[thinned["part"] != "val"].assign(titled=True)


def wiki_validation(thinned: pd.DataFrame, validation: pd.DataFrame) -> pd.DataFrame:
    """Return Wikipedia's validation split as the test, with the thinned corpus to train on.

    The training conversations lose their titles and are respaced, so that they look like the test.
    Those that overlap the test are dropped.
    """
    train = thinned[(thinned["part"] == "train") & (thinned["texts"].map(len) > 1)]
    texts = train["texts"].map(lambda titled: [respace(text) for text in titled[1:]])
    train = train.assign(
        texts=texts, parents=train["parents"].str[:-1], speakers=train["speakers"].str[1:]
    )
    test = validation[validation["part"] == "wiki"].assign(part="test")
    # The two corpora were cut differently, so the check is for overlap, not for exact copies.
    return pd.concat([train[~overlaps(joined_text(train), joined_text(test))], test])


def cmv_validation(validation: pd.DataFrame) -> pd.DataFrame:
    """Return ChangeMyView's validation split, marked for cross-validation."""
    return validation[validation["part"] == "cmv"].assign(part="folds")
