"""The linguistic features of each sentence, in columns named `group/feature`."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from threadlab.summarization.coreference import resolve
from threadlab.summarization.dialogue_acts import read_posts, train_tagger
from threadlab.summarization.surface import position, readability
from threadlab.text.lexicon import Lexicon, load_lexicon
from threadlab.text.sentiment import sentence_sentiment


def describe(sentences: pd.DataFrame, lexicon: Lexicon, tagger: Any) -> pd.DataFrame:
    """Return every feature group, with a row per sentence. No feature crosses conversations."""
    texts, conversation = sentences["text"], sentences["conversation_id"]
    counts = pd.DataFrame(map(lexicon.count, texts), columns=sorted(lexicon.categories))
    categories = counts.astype(float).fillna(0).apply(np.log1p)
    acts = pd.get_dummies(pd.Categorical(tagger.predict(texts), tagger.classes_), dtype=float)
    before = [acts.groupby(conversation).shift(n).add_suffix(f"_{n}_back") for n in (1, 2)]
    groups = {
        "readability": pd.DataFrame(map(readability, texts)),
        "sentiment": pd.DataFrame(map(sentence_sentiment, texts)),
        "position": position(sentences),
        "categories": categories,
        "previous_categories": categories.groupby(conversation).shift(1),
        "dialogue_acts": pd.concat(before, axis=1),
    }
    named = [columns.add_prefix(f"{group}/") for group, columns in groups.items()]
    return pd.concat(named, axis=1).astype(float).fillna(0)


def extract(
    items: Path, nps_chat: Path, features: Path, resolved: Path, dictionary: Path | None = None
) -> None:
    """Job: write the text and the `features` of each of the `items`.

    `resolved` gets the same after pronouns are resolved. The dialogue-act tagger is trained on the
    tables `nps_chat`, and `dictionary` is a user's LIWC file.
    """
    sentences, tagger = pd.read_parquet(items), train_tagger(read_posts(nps_chat))
    replaced = sentences.groupby("conversation_id")["text"].transform(
        lambda turns: resolve(list(turns))
    )
    for path, texts in ((features, sentences["text"]), (resolved, replaced)):
        described = describe(sentences.assign(text=texts), load_lexicon(dictionary), tagger)
        pd.concat([texts, described], axis=1).to_parquet(path, index=False)
