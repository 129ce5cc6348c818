"""Which scores the derailment study reports."""

from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.corpora.entries import LABELS
from threadlab.derailment.early_warning import by_comments_seen, timing
from threadlab.evaluation.bootstrap import Estimates, score_auroc, score_labels, score_means
from threadlab.evaluation.settings import EvaluationSettings
from threadlab.learning.predictions import RUN, choose_by_validation

CLAIMS = Path(__file__).parent / "claims.yaml"
HEADLINE = "accuracy"
METRICS = ["accuracy", "precision", "recall", "f1", "false_positive_rate"]
FOLLOWED = ["bag_of_words", "hierarchical_base", "hierarchical_full"]
LONG_ENOUGH = 4
CUTS = ["wiki_validation", "wiki_thinned", "cmv_validation"]
OFFICIAL = ["cga_wiki", "cga_cmv"]
RESCORED = {
    "with_comments": None,
    "no_delta": None,
    "before_tuning": None,
    "alpha": "hierarchical_multi",  # The sweep's point at the default α, and `alpha_chosen`.
}


def lists(parameters: Any) -> dict[str, list[str]]:
    """Return the lists that `claims.yaml` needs from the run."""
    official, cuts = ([t for t in tests if t in parameters["tests"]] for tests in (OFFICIAL, CUTS))
    cga = official if official == OFFICIAL or not cuts else cuts
    rival, ours = parameters["concatenation"], parameters["hierarchical"]
    tokens = min(model["encoder"]["max_tokens"] for model in (rival, ours))
    same = rival["encoder"] | {"max_tokens": tokens} == ours["encoder"]
    same = same and rival["trainable_layers"] == ours["trainable_layers"]
    return {
        "cga": cga,
        "wikipedia": [
            test for test in cga if "wiki" in test and test in parameters["sweep"]["tests"]
        ],
        "long": [test for test in cga if test != "wiki_thinned"],
        "pretraining": official if cga == official else ["threads"],
        "matched": ["hierarchical_full" if same else "hierarchical_full_matched"],
        "largest_alpha": [f"alpha_{_largest_alpha(parameters):g}"],
        "truncated": [t for t in parameters["truncation"]["tests"] if t in parameters["tests"]],
    }


def _largest_alpha(parameters: Any) -> float:
    return float(max([parameters["alpha"], *parameters["sweep"]["alphas"]]))


def _alpha_sweep(rows: pd.DataFrame, parameters: Any) -> pd.DataFrame:
    """Return the default α's rows under their name in the sweep, and those of `alpha_chosen`.

    That is, in each fold, the α strictly between the ends of the sweep that validates best.
    """
    default = rows.query("experiment == 'main' and model == 'hierarchical_multi'")
    default = default.assign(experiment="alpha", model=f"alpha_{parameters['alpha']:g}")
    sweep = pd.concat([rows[rows["experiment"] == "alpha"], default])
    swept = sweep[sweep["test"].isin(parameters["sweep"]["tests"])]
    inner = swept[~swept["model"].isin(["alpha_0", f"alpha_{_largest_alpha(parameters):g}"])]
    if inner.empty:
        return default
    return pd.concat([default, choose_by_validation(inner).assign(model="alpha_chosen")])


def estimate(
    predictions: pd.DataFrame, side_tables: Path, parameters: Any, settings: EvaluationSettings
) -> Estimates:
    """Return every score that the study reports, from its predictions and side tables."""
    prefixes = pd.read_parquet(side_tables / "prefixes.parquet")
    rows = predictions.merge(prefixes, "left", on=[*RUN, "item"])
    rows = rows.merge(pd.read_parquet(side_tables / "items.parquet"), on=["test", "item"])
    main = rows[rows["experiment"] == "main"]
    subsets = [
        main.query("test == 'wiki_thinned' and comments > 0").assign(experiment="with_comments"),
        main.query("test == 'cmv_ad_hominem' and not mentions_delta").assign(experiment="no_delta"),
    ]
    # The tuned model goes on from some of the full model's seeds, and is compared with those.
    starts = main[
        (main["model"] == "hierarchical_full") & (main["seed"] < parameters["tuned"]["seeds"])
    ]
    starts = starts[starts["test"].isin(parameters["tuned"]["tests"])].assign(
        experiment="before_tuning"
    )
    every = pd.concat([rows, starts, _alpha_sweep(rows, parameters)])
    followed = by_comments_seen(main[main["model"].isin(FOLLOWED)], LONG_ENOUGH)
    whole = main.assign(
        experiment="whole_context", score=[scores[-1] for scores in main["prefixes"]]
    )
    measures = timing(main[~main["model"].isin(["majority", "random"])])
    return (
        score_labels(pd.concat([every, *subsets]), LABELS["derailment"], METRICS, settings)
        | score_auroc(pd.concat([every, followed, whole]), "derails", settings)
        | score_means(
            pd.concat([measures, pd.read_parquet(side_tables / "measures.parquet")]), settings
        )
    )
