"""Which corpora a test reads, and which neural conditions it runs. The workflow reads this."""

from typing import NamedTuple

from threadlab.derailment.settings import DerailmentSettings, Recipe

OFFICIAL = ("cga_wiki", "cga_cmv")
CORPORA = {
    "wiki_thinned": ["cga_wiki_thinned"],
    "wiki_validation": ["cga_wiki_thinned", "cga_validation"],
    "cmv_validation": ["cga_validation"],
    "cmv_ad_hominem": ["cmv_ad_hominem"],
    **{name: [name] for name in OFFICIAL},
}


class Condition(NamedTuple):
    recipe: Recipe
    view: str
    """Conditions with one view share their frozen vectors."""
    start: str | None
    """`structure` starts from the pretrained weights; a condition's name, from that one's."""


def corpora(test: str) -> list[str]:
    """A user's corpus is a test of its own name."""
    return CORPORA.get(test, [test])


def training_corpus(test: str) -> str:
    return "wiki_thinned" if test == "wiki_validation" else test


def pretraining_source(test: str) -> str:
    return test if test in OFFICIAL else "threads"


def conditions(settings: DerailmentSettings, test: str) -> dict[str, Condition]:
    """The conditions of one test, by the name of their files."""
    found = {}

    def add(name: str, view: str = "comments", start: str | None = None, **changes: object) -> None:
        named = {"experiment": "main", "model": name, "alpha": settings.alpha, "joined": False}
        recipe = Recipe.model_validate(dict(settings.hierarchical) | named | changes)
        found[name] = Condition(recipe, view, start)

    add("hierarchical_base", alpha=None)
    add("hierarchical_multi")
    add("hierarchical_full", start="structure")
    add("concatenation", "joined", alpha=None, joined=True, **dict(settings.concatenation))
    swept = settings.sweep.alphas if test in settings.sweep.tests else []
    # α = 0 runs everywhere, since it separates prefix training from the distance task.
    for alpha in sorted({0.0, *swept} - {settings.alpha}):
        add(f"alpha_{alpha:g}", experiment="alpha", alpha=alpha)
    if test in settings.tuned.tests:
        add(
            "hierarchical_full_tuned",
            start="hierarchical_full",
            trainable_layers=settings.tuned.layers,
            seeds=min(settings.tuned.seeds, settings.hierarchical.seeds),
            training=settings.tuned.training,
        )
    if test in settings.truncation.tests:
        limit = {"max_tokens": settings.truncation.max_tokens}
        encoder = settings.hierarchical.encoder.model_copy(update=limit)
        add("cut", "cut", experiment="truncation", model="hierarchical_multi", encoder=encoder)
    return found
