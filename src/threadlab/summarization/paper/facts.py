"""What the prose of the summarization paper quotes, and the states on which its passages rest."""

import numpy as np

from threadlab.reporting import beyond
from threadlab.reporting.error_counts import error_rates
from threadlab.reporting.exhibits import NOT_RUN
from threadlab.reporting.results import Results
from threadlab.summarization.paper.exhibits import PUBLISHED, QUESTIONS, mistakes


def _length_share(results: Results) -> float:
    """Return the share of the chosen model's lead over a tuned LexRank that length alone has."""
    rest, length = (
        results.contrasts.get(n) for n in ("topics_over_longest", "longest_over_lexrank")
    )
    if not (rest and length and (lead := rest["left_value"] - length["right_value"]) > 0):
        return np.nan
    return float((length["left_value"] - length["right_value"]) / lead)


def states(results: Results) -> dict[str, str]:
    """Return the states, besides those of claims and contrasts, on which passages rest."""
    drop = results.verdicts.set_index("id")["estimate"]["S9"]
    return {
        "length_share": "most" if 0.5 < _length_share(results) < 1 else "other",
        "topic_cost": "less" if drop < 0 else "more",
    }


def facts(results: Results) -> dict[str, str]:
    """Return the values that the paper's prose quotes, by name."""
    areas = results.scores.query("metric == 'auroc' and experiment in ('main', 'ablation')")
    by_test = areas.pivot_table("value", ["experiment", "model"], "test")
    both = by_test.reindex(columns=["argument_dialogues", "gay_marriage"]).dropna()
    order = both.corr("spearman").to_numpy()[0, 1]
    return {
        "published": f"{PUBLISHED['argument_dialogues']:.2f}",
        **error_rates(mistakes(results)),
        "length_share": f"{_length_share(results):.0%}",
        "systems": str(len(both)),
        "order": NOT_RUN if both.empty else f"{order:.2f}",
    } | beyond.facts(results, list(QUESTIONS))
