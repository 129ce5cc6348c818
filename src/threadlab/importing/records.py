"""A user's comments as records whose columns have our names, each with its place in the input."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from threadlab.errors import ThreadlabError
from threadlab.importing import messages
from threadlab.text.markup import Markup


class Records(NamedTuple):
    source: str
    unit: str
    """What a number counts: `line`, `row`, `element` or `comment`."""
    table: pd.DataFrame
    """The result of `choose_columns`, by number. Values are text, and an absent one is empty."""
    lacking: Mapping[str, ThreadlabError]
    """For each of our columns that the input lacks, the error to raise if it is needed."""
    markup: Markup = "unknown"
    chat: bool = False
    """Whether a comment with no link answers the one before it, although others have links."""

    @property
    def linked(self) -> bool:
        """Whether the input says what each comment answers, by a column or by nesting."""
        return "reply_to" in self.table or "nested_in" in self.table

    def fault(self, number: object, message: str) -> ThreadlabError:
        """Return the error for the record `number`."""
        return messages.fault(self.source, self.unit, number, message)

    def refuse(self, faulty: pd.Series[bool], message: str) -> None:
        """Stop at the first record that is `faulty`, if any is."""
        if faulty.any():
            raise self.fault(faulty.idxmax(), message)

    def require(self, *names: str) -> None:
        """Stop if the input lacks any of our columns `names`."""
        for name in names:
            if name in self.lacking:
                raise self.lacking[name]
