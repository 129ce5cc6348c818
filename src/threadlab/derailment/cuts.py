"""The data sets that are not simply a whole corpus. Each is named in the corpus catalogue."""

import pandas as pd

from threadlab.corpora.overlap import overlaps
from threadlab.derailment.items import joined_text
from threadlab.derailment.respacing import respace


def wiki_thinned(thinned: pd.DataFrame) -> pd.DataFrame:
    """The train and test parts. The `val` part is the conversations of `wiki_validation`."""
    return thinned[thinned["part"] != "val"].assign(titled=True)


def wiki_validation(thinned: pd.DataFrame, validation: pd.DataFrame) -> pd.DataFrame:
    """Test on Wikipedia's validation split, and train on the thinned corpus, made to look alike."""
    train = thinned[(thinned["part"] == "train") & (thinned["texts"].map(len) > 1)]
    texts = train["texts"].map(lambda titled: [respace(text) for text in titled[1:]])
    train = train.assign(texts=texts, parents=train["parents"].str[:-1])
    test = validation[validation["part"] == "wiki"].assign(part="test")
    # Two differently cut corpora meet here, so a copy need not be exact.
    return pd.concat([train[~overlaps(joined_text(train), joined_text(test))], test])


def cmv_validation(validation: pd.DataFrame) -> pd.DataFrame:
    """ChangeMyView's validation split, cross-validated."""
    return validation[validation["part"] == "cmv"].assign(part="folds")
