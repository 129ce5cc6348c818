"""The experiments that ask whether ABCD's kind of *none* explains the published IAC figures."""

from pathlib import Path

from threadlab.agreement.items import by_rule_none
from threadlab.agreement.protocol import Agreement
from threadlab.corpora.settings import SplitSettings


class OtherNone(Agreement):
    """The rated pairs, with the `unrated` replies to the root or to oneself added as *none*.

    Every crowd label is kept, unless `by_rule` asks for ABCD's reading: then a root or same-author
    pair is *none* whatever its rating, and no other pair is.
    """

    def __init__(
        self, dataset: str, items: Path, unrated: Path, splits: SplitSettings, by_rule: bool
    ) -> None:
        super().__init__(dataset, items, splits, related=[unrated])
        pairs = self.items.assign(dataset=dataset)
        if by_rule:
            ruled = by_rule_none(pairs)
            kept = ruled | (pairs["label"] != "none")
            pairs = pairs.assign(label=pairs["label"].mask(ruled, "none"))[kept]
        self.items = pairs.reset_index(drop=True)
