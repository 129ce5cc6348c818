"""Resolving third-person pronouns by rule, each to a nearby noun phrase that agrees with it."""

import re
from collections.abc import Sequence

from threadlab.text.tokens import tagged

KINDS = {
    **dict.fromkeys(["he", "him", "his", "she", "her"], "person"),
    **dict.fromkeys(["it", "its"], "thing"),
    **dict.fromkeys(["they", "them", "their"], "plural"),
}
POSSESSIVE = frozenset({"his", "its", "their"})
PEOPLE = frozenset(
    "man woman person boy girl child guy father mother husband wife son daughter brother sister "
    "friend author judge president doctor teacher neighbour neighbor".split()
)
# `It seems that…` and `it is clear that…` refer to nothing.
EMPTY_IT = re.compile(r"it (?:seems|appears|(?:is|'s|was) (?:not )?\w+ (?:that|to))\b")
NOUN_PHRASE = re.compile(r"d?j*n+")
CLASSES = {"DT": "d", "JJ": "j", "NN": "n"}
SENTENCES_BACK = 2

Mention = tuple[int, str, str]
"""Where a noun phrase ends, its kind, and its text."""


def _mentions(tokens: list[tuple[str, str]]) -> list[Mention]:
    mentions = []
    classes = "".join(CLASSES.get(tag[:2], "-") if word.isalpha() else "-" for word, tag in tokens)
    for match in NOUN_PHRASE.finditer(classes):
        head, tag = tokens[match.end() - 1]
        person = tag == "NNP" or head.lower() in PEOPLE
        kind = "plural" if tag.endswith("S") else "person" if person else "thing"
        phrase = " ".join(word for word, _ in tokens[match.start() : match.end()])
        mentions.append((match.end(), kind, phrase))
    return mentions


def resolve(sentences: Sequence[str]) -> list[str]:
    """Return one conversation's sentences, with pronouns replaced by their antecedents.

    The nearest phrase in the pronoun's own sentence wins; failing that the first, which is most
    often the subject, of the nearest earlier sentence. A pronoun without one stays.
    """
    resolved: list[str] = []
    history: list[list[Mention]] = []
    for sentence in sentences:
        tokens = [token for part in tagged(sentence) for token in part]
        mentions, text, cursor = _mentions(tokens), "", 0
        earlier = [mention for past in reversed(history[-SENTENCES_BACK:]) for mention in past]
        for place, (token, _) in enumerate(tokens):
            word = token.lower()
            if word not in KINDS or not (
                at := re.compile(rf"\b{token}\b").search(sentence, cursor)
            ):
                continue
            following = tokens[place : place + 5]
            candidates = [
                mention for mention in reversed(mentions) if mention[0] <= place
            ] + earlier
            phrase = next(
                (antecedent for _, kind, antecedent in candidates if kind == KINDS[word]), None
            )
            if phrase is None or EMPTY_IT.match(" ".join(later for later, _ in following).lower()):
                phrase = token
            elif word in POSSESSIVE or (word == "her" and _starts_noun(following[1:2])):
                phrase += "'s"
            text, cursor = text + sentence[cursor : at.start()] + phrase, at.end()
        resolved.append(text + sentence[cursor:])
        history.append(mentions)
    return resolved


def _starts_noun(tokens: list[tuple[str, str]]) -> bool:
    return any(tag.startswith(("NN", "JJ")) for _, tag in tokens)
