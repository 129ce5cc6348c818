"""The format of a study's `claims.yaml`, in which each claim's test is fixed as data."""

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple

import yaml
from pydantic import Field

from threadlab.core.section import Section
from threadlab.evaluation.bootstrap import Cell
from threadlab.evaluation.comparisons import Relation

Pattern = dict[str, str | list[str]]
"""Some of a cell's fields. A list asks for each of its values, as does `$name` for a list that
the run supplies. `corpus` sets both `train` and `test`."""


class Comparison(NamedTuple):
    left: Cell
    relation: Relation
    right: Cell | float
    margin: float
    times: float


class Test(Section):
    both: Pattern = Field(default_factory=dict)
    left: Pattern = Field(default_factory=dict)
    relation: Relation = Field("above", alias="is")
    right: Pattern | float = Field(default_factory=dict)
    margin: float = 0.03
    times: float = 1.0
    """The right side is multiplied by this."""

    def comparisons(self, cell: Pattern, lists: Mapping[str, list[str]]) -> Iterator[Comparison]:
        for shared in _expand(_corpus(cell) | _corpus(self.both), lists):
            rights: list[Cell | float] = (
                [self.right]
                if isinstance(self.right, float)
                else [Cell(**shared | own) for own in _expand(_corpus(self.right), lists)]
            )
            for own, right in product(_expand(_corpus(self.left), lists), rights):
                if (left := Cell(**shared | own)) != right:
                    yield Comparison(left, self.relation, right, self.margin, self.times)


class Row(Section):
    """A claim on one corpus."""

    cell: Pattern = Field(default_factory=dict)
    direct_at: tuple[str, ...] = ()
    """The scales at which no substitute corpus, label or encoder bears on the claim."""
    published: str | None = None
    optional: bool = False
    """Leave the row out if its corpus was not run, unless the claim would have no row left."""


class Claim(Section):
    id: str
    claim: str
    published: str
    cell: Pattern
    rows: dict[str, Row]
    tests: list[Test]
    """All must hold. With none, the claim cannot be tested on these corpora."""
    missing: str = "a model or corpus that it needs was not run"
    beside: list[Test] = Field(default_factory=list)
    """Shown in place of the tests when those cannot be made; they decide nothing."""

    def cell_of(self, row: str) -> Pattern:
        corpus = row.partition("/")[0]
        return {"train": corpus, "test": corpus} | self.cell | self.rows[row].cell


class Question(Section):
    """A comparison that is made for every score that fits `left`, wherever both sides exist."""

    left: dict[str, str]
    relation: Relation = Field("above", alias="is")
    right: dict[str, str]
    """The fields in which the right side differs."""
    margin: float = 0.03

    def comparisons(self, cells: Collection[Cell]) -> Iterator[Comparison]:
        for cell in cells:
            other = Cell(**cell._asdict() | self.right)
            if self.left.items() <= cell._asdict().items() and other in cells and other != cell:
                yield Comparison(cell, self.relation, other, self.margin, 1.0)


class ClaimFile(Section):
    claims: list[Claim]
    contrasts: dict[str, Test]
    """Comparisons that the paper quotes and that decide nothing."""
    questions: dict[str, Question] = Field(default_factory=dict)
    """The open questions that go beyond the study."""


def read_claims(path: Path) -> ClaimFile:
    return ClaimFile.model_validate(yaml.safe_load(path.read_bytes()))


def _corpus(pattern: Pattern) -> Pattern:
    """`pattern`, with `corpus` spelled out where it is a single name."""
    corpus = pattern.get("corpus")
    if isinstance(corpus, str) and not corpus.startswith("$"):
        rest = {key: value for key, value in pattern.items() if key != "corpus"}
        return {"train": corpus, "test": corpus, **rest}
    return pattern


def _expand(pattern: Pattern, lists: Mapping[str, list[str]]) -> Iterator[dict[str, str]]:
    def values(value: str | list[str]) -> list[str]:
        listed = [value] if isinstance(value, str) else value
        return [one for own in listed for one in (lists[own[1:]] if own[0] == "$" else [own])]

    for choice in product(*map(values, pattern.values())):
        fields = dict(zip(pattern, choice, strict=True))
        if corpus := fields.pop("corpus", None):
            fields |= {"train": corpus, "test": corpus}
        yield fields
