"""A model for any of the three studies: naive Bayes on the words of each item."""

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline


def predict(train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    model = make_pipeline(CountVectorizer(min_df=2), MultinomialNB(fit_prior=False))
    model.fit(train["text"], train["label"])
    return pd.DataFrame(model.predict_proba(test["text"]), columns=model.classes_)
