"""The features that the candidates read of a pair, from its `quote` and its `response`."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import softmax

from threadlab.agreement.beyond.stance import normalised, reading, scoped
from threadlab.agreement.terms import OPENING, TERMS
from threadlab.corpora.entries import LABELS
from threadlab.encoders.pieces import Pieces
from threadlab.learning.stacking.blocks import Block, Data, Matrix, hashed, tokens, tone
from threadlab.text.quotations import QUOTE_CHARACTERS
from threadlab.text.tokens import ngrams

CLASSES = LABELS["agreement"]
CUES = [set(terms.split(", ")) for terms in TERMS.values()]
MEANT = {"agrees": "agree", "disagrees": "disagree", "concedes": "disagree", "asks": "none"}
"""The label that each reading of a stance stands for. The combiner's last inputs are these
readings, each multiplied by how brief the response is."""
BRIEF = 30  # A response of this many tokens counts as half brief.


def _form(quote: list[str], response: list[str]) -> list[float]:
    grams = response + ngrams(response, 2)
    opening = response[:OPENING] + ngrams(response[:OPENING], 2)
    said, echoed = ({token for token in words if len(token) > 3} for words in (quote, response))
    return [
        *tone(quote),
        *tone(response),
        *(np.log1p(sum(gram in cues for gram in grams)) for cues in CUES),
        *(not cues.isdisjoint(opening) for cues in CUES),
        len(said & echoed) / (len(echoed) + 1),
    ]


def _stance(quote: list[str], response: list[str]) -> list[float]:
    """Describe the reading of a pair. The first value says that it takes no stance outright."""
    read, place = reading(quote, response)
    # A phrase tells more when it comes early, and when little else is said.
    early, brief = 1 / (1 + place / OPENING), 1 / (1 + (len(response) / BRIEF) ** 3)
    outright = [(read == name) * x for x in (1, early, brief) for name in MEANT]
    return [read == "silent", *outright]


def describe(
    pairs: pd.DataFrame,
    responses: Pieces,
    quotes: Pieces | None = None,
    inputs: Collection[str] | None = None,
) -> Data:
    """Return `pairs` with the blocks that are named in `inputs`, or with all that can be made.

    `responses` and `quotes` have the vectors of the two texts. Only the block `pair` needs both.
    """
    quoted = pairs["quote"].str[:QUOTE_CHARACTERS]
    plain = cache(lambda: [tokens(text) for text in pairs["response"]])
    spelled = cache(lambda: [normalised(text) for text in pairs["response"]])
    makers: dict[str, Callable[[], Block]] = {
        "words": lambda: hashed(plain()),
        "scoped": lambda: hashed(map(_with_opening, map(scoped, spelled()))),
        "opening": lambda: hashed(["^", *words[:OPENING]] for words in plain()),
        "form": lambda: np.array(
            list(map(_form, map(tokens, quoted), plain(), strict=True)), float
        ),
        "stance": lambda: np.array(
            list(map(_stance, map(normalised, quoted), spelled(), strict=True)), float
        ),
        "vectors": responses.mean,
        "first": responses.first,
    }
    if quotes:
        makers["pair"] = lambda: _compared(quotes.mean(), responses.mean())
    wanted = makers.keys() if inputs is None else makers.keys() & inputs
    return Data(pairs, {name: makers[name]() for name in wanted})


def _with_opening(words: list[str]) -> list[str]:
    """Return `words` after a marked copy of their opening, which then has weights of its own."""
    return [*(f"^{word}" for word in words[:OPENING]), *words]


def _compared(quotes: Matrix, responses: Matrix) -> Matrix:
    return np.hstack([quotes, quotes * responses, np.abs(quotes - responses)])


def in_thread(pairs: pd.DataFrame, utterances: pd.DataFrame) -> tuple[pd.Series[str], Matrix]:
    """Describe each pair's place in its thread, and return a key and a matrix with a row for each.

    The key is the same for all pairs between two speakers in one discussion. The matrix is the
    block `thread`: the pair's position, how often the speakers answer each other, and the
    response's length.
    """
    posts = utterances.set_index("id")
    quoter, quoted = (pairs[key].map(posts["speaker"]) for key in ("response_id", "quote_id"))
    replies = utterances.assign(to=utterances["reply_to"].map(posts["speaker"]))

    def count(*keys: tuple[str, pd.Series[str]]) -> Matrix:
        sizes = replies.groupby([name for name, _ in keys]).size()
        asked = pd.MultiIndex.from_arrays([values for _, values in keys])
        return np.asarray(np.log1p(sizes.reindex(asked).fillna(0)))

    thread = ("conversation_id", pairs["group"])
    shape = [
        pairs["quote_is_root"],
        pairs["same_author"],
        quoted.isna(),
        np.log1p(pairs["depth"]),
        count(thread, ("speaker", quoter), ("to", quoted)),
        count(thread, ("speaker", quoted), ("to", quoter)),
        count(thread, ("speaker", quoter)),
        count(("reply_to", pairs["response_id"]), ("speaker", quoted)),
        np.log1p(pairs["response_id"].map(posts["text"]).str.len()),
    ]
    both = [
        str(sorted(speakers)) for speakers in zip(quoter.fillna(""), quoted.fillna(""), strict=True)
    ]
    key = (pairs["group"] + both).where(quoter.notna() & quoted.notna(), pairs["item"])
    return key, np.column_stack(shape).astype(float)


def combiner_inputs(data: Data, scores: Sequence[Matrix], inputs: Sequence[str]) -> Matrix:
    """Return the combiner's inputs, of shape (pairs, features).

    They are the members' `scores`, and whichever of `entailment`, `form`, `thread` and `stance`
    are among `inputs`. `speakers` adds how the other pairs between the same two speakers in the
    discussion lean.
    """
    if "entailment" in inputs:
        scores = [*scores, np.asarray(data.blocks["entailment"])]
    parts = [np.empty((len(data.rows), 0)), *scores]
    if "speakers" in inputs and scores:
        leaning = pd.Series(np.mean([member[:, 0] - member[:, 1] for member in scores], axis=0))
        between = leaning.groupby(data.rows["speakers"].to_numpy())
        size = between.transform("size")
        parts.append(np.column_stack([(between.transform("sum") - leaning) / size, 1 / size]))
    parts += [np.asarray(data.blocks[name]) for name in ("form", "thread") if name in inputs]
    if "stance" in inputs:
        stance = np.asarray(data.blocks["stance"])
        # The members may have another weight where the response takes no stance outright.
        parts += [*(member * stance[:, :1] for member in scores), stance]
    return np.hstack(parts)


def decide(logits: Matrix) -> pd.DataFrame:
    """Turn logits of shape (pairs, 3) into a table with the probability of each label.

    The column `prediction` has the likeliest label, and `score` has its probability.
    """
    chances = pd.DataFrame(softmax(logits, axis=1), columns=CLASSES)
    return chances.assign(prediction=chances.idxmax(axis=1), score=chances.max(axis=1).round(2))
