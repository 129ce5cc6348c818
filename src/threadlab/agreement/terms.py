"""The cue terms of agreement and disagreement, and where a response's opening ends."""

# These lists are model-written, and each has as many terms as the study's.
TERMS = {
    "negation": "not, n't, no, never, none, nobody, nothing, nowhere, neither, nor, cannot",
    "disagreement": "disagree, wrong, incorrect, false, untrue, nonsense, mistaken, absurd, "
    "ridiculous, doubt, however, but, nope, actually",
    "agreement": "agree, agreed, yes, yeah, yep, exactly, indeed, correct, right, true, "
    "absolutely, definitely, concur, thanks, good point, well said",
}
OPENING = 5  # The number of tokens that count as the opening of a response.
