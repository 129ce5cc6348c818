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
    """The statement that `left` stands in some `relation` to `times` × `right`."""

    left: Cell
    relation: Relation
    right: Cell | float
    margin: float
    times: float


class Test(Section):
    """A test in a claims file: every score that fits `left` against every one that fits `right`."""

    both: Pattern = Field(default_factory=dict)
    """The fields that the two sides share."""
    left: Pattern = Field(default_factory=dict)
    relation: Relation = Field("above", alias="is")
    right: Pattern | float = Field(default_factory=dict)
    margin: float = 0.03
    """The largest difference that the relation `about` allows."""
    times: float = 1.0
    """The right side is multiplied by this."""

    def comparisons(self, cell: Pattern, lists: Mapping[str, list[str]]) -> Iterator[Comparison]:
        """Yield the comparisons, with missing fields from `cell` and each `$name` from `lists`."""
        for shared in _expand(_corpus(cell) | _corpus(self.both), lists):
            rights: list[Cell | float] = (
                [self.right]
                if isinstance(self.right, float)
                else [Cell(**shared | fields) for fields in _expand(_corpus(self.right), lists)]
            )
            for fields, right in product(_expand(_corpus(self.left), lists), rights):
                if (left := Cell(**shared | fields)) != right:
                    yield Comparison(left, self.relation, right, self.margin, self.times)


class Row(Section):
    """A claim on one corpus."""

    cell: Pattern = Field(default_factory=dict)
    """The fields of the claim's `cell` that differ in this row."""
    direct_at: tuple[str, ...] = ()
    """The scales at which no substitute corpus, label or encoder bears on the claim."""
    published: str | None = None
    """The study's figure for this row, in place of the claim's."""
    optional: bool = False
    """Leave the row out if its corpus was not run, unless the claim would have no row left."""


class Claim(Section):
    """One claim of a study, and the tests that decide it on each corpus."""

    id: str
    claim: str
    published: str
    """What the study reported, for the table of verdicts."""
    cell: Pattern
    """The fields that all of its scores share."""
    rows: dict[str, Row]
    """The rows by name, which is that of a data set, optionally followed by `/` and a variant."""
    tests: list[Test]
    """The tests, all of which must hold. With none, the claim cannot be tested on these corpora."""
    missing: str = "a model or corpus that it needs was not run"
    """What the verdict says is missing when the claim cannot be tested."""
    beside: list[Test] = Field(default_factory=list)
    """Tests that are shown when the claim's cannot be made. They decide nothing."""

    def cell_of(self, row: str) -> Pattern:
        """Return the fields that the scores of a row share."""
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
        """Yield a comparison for each of `cells` that fits `left` and has a right side."""
        for cell in cells:
            other = Cell(**cell._asdict() | self.right)
            if self.left.items() <= cell._asdict().items() and other in cells and other != cell:
                yield Comparison(cell, self.relation, other, self.margin, 1.0)


class ClaimFile(Section):
    """The contents of a study's `claims.yaml`."""

    claims: list[Claim]
    contrasts: dict[str, Test]
    """Comparisons that the paper quotes and that decide nothing."""
    questions: dict[str, Question] = Field(default_factory=dict)
    """The open questions that go beyond the study."""


def read_claims(path: Path) -> ClaimFile:
    """Read and validate a study's `claims.yaml`."""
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
        return [one for name in listed for one in (lists[name[1:]] if name[0] == "$" else [name])]

    for choice in product(*map(values, pattern.values())):
        fields = dict(zip(pattern, choice, strict=True))
        if corpus := fields.pop("corpus", None):
            fields |= {"train": corpus, "test": corpus}
        yield fields
