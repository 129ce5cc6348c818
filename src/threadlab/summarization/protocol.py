"""The summarization protocol: folds by thread, and a sentence is important above a threshold."""

from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from threadlab.corpora.splits import Rows
from threadlab.learning.metrics import weighted_f1
from threadlab.learning.model import Fold, Scorer
from threadlab.learning.protocol import Decisions, StudyProtocol
from threadlab.learning.threshold import DECIMALS, best_threshold
from threadlab.summarization.selection import gold_cut


def as_labels(important: Any) -> npt.NDArray[np.str_]:
    """The names of the two labels, from booleans."""
    return np.where(important, "important", "unimportant")


def shown(sentences: pd.DataFrame) -> pd.DataFrame:
    """Return each sentence's label, and what a user's model may read of it."""
    readable = sentences[["conversation_id", "id", "speaker", "text"]]
    return readable.assign(label=as_labels(sentences["important"]))


class Summarization(StudyProtocol):
    """The study's protocol: cross-validation by thread, with a decision for each sentence.

    A sentence is important if its score is above the threshold or, for a ranker, if it is within
    the gold length. A scorer that gives a `validation`, its weighted F1, is a candidate for
    `selected`.
    """

    study = "summarization"

    def shown(self) -> pd.DataFrame:
        return shown(self.items)

    def decide(self, fold: Fold, scorer: Scorer, rows: Rows) -> Decisions:
        sentences, threshold = self.items.iloc[rows], scorer.threshold
        scores = np.asarray(scorer.score(rows), dtype=float)
        if scorer.predict:
            chosen = scorer.predict(rows)
        elif scorer.ranks:
            chosen = gold_cut(sentences, scores)
        else:
            if threshold is None:
                known = fold.known(scorer)
                important = self.items["important"].iloc[known]
                threshold = best_threshold(scorer.score(known), important, weighted_f1)
            chosen = scores > threshold
        decided = sentences[["group", "item"]].assign(
            label=as_labels(sentences["important"]),
            prediction=as_labels(chosen),
            score=scorer.stored(scores, DECIMALS),
            validation=np.nan if scorer.validation is None else scorer.validation,
        )
        return Decisions(decided, threshold)
