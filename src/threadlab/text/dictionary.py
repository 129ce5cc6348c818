"""Which words are ordinary English."""

from functools import cache

from textblob.en import lexicon


@cache
def known_words() -> frozenset[str]:
    """The words of the tagger's lexicon that occur in lower case, so not names."""
    return frozenset(
        word for word, tag in lexicon.items() if word.islower() and not tag.startswith("NNP")
    )
