"""Group 7: what the response takes over from the quote's way of writing."""

from threadlab.agreement.features.categories import Categories
from threadlab.agreement.features.group import Features, Pair
from threadlab.agreement.features.style import style_counts
from threadlab.text.lexicon import load_lexicon
from threadlab.text.tokens import ngrams, tagged

SEQUENCE = 3


class Accommodation(Categories):
    """The tag trigrams, style features and lexicon categories that both posts have."""

    name = "accommodation"

    def describe(self, pair: Pair) -> Features:
        return dict.fromkeys(
            sorted(self._habits(pair["quote"]) & self._habits(pair["response"])), 1
        )

    def _habits(self, text: str) -> set[str]:
        tags = ([tag for _, tag in sentence] for sentence in tagged(text))
        style = style_counts(text)
        return {
            *(f"tags/{sequence}" for sentence in tags for sequence in ngrams(sentence, SEQUENCE)),
            *(f"style/{name}" for name in style if style[name] and name != "mean_word_length"),
            *(f"categories/{name}" for name in load_lexicon(self.dictionary).count(text)),
        }
