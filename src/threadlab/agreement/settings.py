"""The `agreement` section of `params.yaml`."""

from typing import Annotated

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from threadlab.core.section import Section

GROUP_NAMES = (
    "structure",
    "lexical",
    "style",
    "categories",
    "opinion",
    "similarity",
    "accommodation",
)
LEXICAL_PARTS = ("lexical/ngram", "lexical/opening", "lexical/tag", "lexical/cue")


def _known(name: str) -> str:
    if name not in GROUP_NAMES + LEXICAL_PARTS:
        raise ValueError(f"a feature group is one of {', '.join(GROUP_NAMES + LEXICAL_PARTS)}")
    return name


Groups = Annotated[list[Annotated[str, AfterValidator(_known)]], Field(min_length=1)]


class ClassifierSettings(Section):
    regularisation: PositiveFloat
    """Logistic regression's C."""
    min_pairs: PositiveInt
    """A feature must occur in this many training pairs."""


class SimilaritySettings(Section):
    dimensions: PositiveInt
    threshold: float = Field(gt=0, le=1)


class CurveSettings(Section):
    groups: Groups
    shares: list[Annotated[float, Field(gt=0, le=1)]] = Field(min_length=1)
    seeds: PositiveInt


class AgreementSettings(Section):
    abcd: str | None
    """The folder of the full ABCD corpus."""
    neutral_band: float = Field(ge=0, lt=5)
    """An IAC rating no further than this from zero is *none*."""
    similarity: SimilaritySettings
    classifier: ClassifierSettings
    models: dict[str, Groups]
    selectable: Groups
    """The groups among which `best` chooses."""
    sensitivity_models: list[str]
    curves: CurveSettings
    random_seeds: PositiveInt
