"""The study's seven feature groups, as scikit-learn transformers over a DataFrame of pairs.

The frame needs `quote` and `response`; `ThreadStructure` also needs `quote_is_root`, `same_author`
and `depth`. Combine groups with `sklearn.pipeline.make_union`.
"""

from threadlab.agreement.features.accommodation import Accommodation
from threadlab.agreement.features.categories import Categories
from threadlab.agreement.features.group import FeatureGroup
from threadlab.agreement.features.lexical import Lexical
from threadlab.agreement.features.opinion import Opinion
from threadlab.agreement.features.similarity import Similarity
from threadlab.agreement.features.structure import ThreadStructure
from threadlab.agreement.features.style import Style

GROUPS: dict[str, type[FeatureGroup]] = {
    group.name: group
    for group in (ThreadStructure, Lexical, Style, Categories, Opinion, Similarity, Accommodation)
}

__all__ = [
    "GROUPS",
    "Accommodation",
    "Categories",
    "FeatureGroup",
    "Lexical",
    "Opinion",
    "Similarity",
    "Style",
    "ThreadStructure",
]
