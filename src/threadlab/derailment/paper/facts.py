"""What the prose of the derailment paper quotes, and the states on which its passages rest."""

import math

from threadlab.derailment.paper.exhibits import QUESTIONS, encoder_words, is_official, mistakes
from threadlab.derailment.scoring import lists
from threadlab.reporting import beyond, names
from threadlab.reporting.error_counts import error_rates
from threadlab.reporting.results import Results
from threadlab.reporting.wording import listing

WEAK = 0.7  # An accuracy below this, on balanced classes, is called a weak forecast.


def states(results: Results) -> dict[str, str]:
    """Return the states, besides those of claims and contrasts, on which passages rest."""
    accuracy = results.contrasts.get("over_words", {}).get("left_value", math.nan)
    early = results.verdicts.set_index("id")["estimate"]["D7"]
    return {
        "full_accuracy": "weak" if accuracy < WEAK else "strong",
        "early_share": "less" if early < 0 else "more",
        "setting": "the study's" if (results.verdicts["fidelity"] == "direct").any() else "smaller",
    }


def facts(results: Results) -> dict[str, str]:
    """Return the values that the paper's prose quotes, by name."""
    hierarchical = results.parameters["hierarchical"]
    factors = results.record["parameters"].get("seed_factors", {})
    encoder = encoder_words(results, hierarchical)
    return {
        "encoder": encoder.replace("The lowest", "the lowest"),
        "setting": "the" if is_official(results) else "cuts of the",
        "trained": "fine-tuned" if hierarchical["trainable_layers"] else "frozen",
        **error_rates(mistakes(results)),
        "pooled": listing(
            [names.corpus(test).title_text for test in lists(results.parameters)["cga"]]
        ),
        **{
            f"{model}_seeds": str(hierarchical["seeds"] * factors.get(f"hierarchical_{model}", 1))
            for model in ("full", "multi")
        },
    } | beyond.facts(results, list(QUESTIONS))
