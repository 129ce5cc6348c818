"""A study's results, as the tables and figures read them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from threadlab.corpora.catalogue import DATASETS
from threadlab.corpora.entries import Dataset
from threadlab.evaluation.bootstrap import Cell
from threadlab.reporting.exhibits import Absent, Entry, Named, Number

Corpus = str | tuple[str, str]
"""The name of a data set that is both trained and tested on, or a pair `(train, test)`."""


@dataclass
class Reading:
    """What an exhibit has read of the results, from which its sources are named."""

    cells: dict[tuple[str, ...], None] = field(default_factory=dict)
    """The keys of the scores, in the order in which they were read."""
    models: dict[tuple[str, str], None] = field(default_factory=dict)
    """The experiment and the name of each model."""
    side_tables: dict[str, None] = field(default_factory=dict)


@dataclass
class Results:
    """The scores, verdicts and evidence of one study, and the paths of its stored predictions."""

    study: str
    roles: Mapping[str, str]
    """The role of each model of the main comparison, in the order of the tables."""
    titles: Mapping[str, str]
    """The title of each model, by `experiment/name`."""
    scores: pd.DataFrame
    evidence: pd.DataFrame
    predictions: Path
    side_tables: Path
    level: float
    """The confidence level of the intervals."""
    texts: Path | None = None
    """A file of corpus text, for a paper that is not published."""
    verdicts: pd.DataFrame = field(default_factory=pd.DataFrame)
    claims: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each claim's test on one corpus at a time."""
    reading: Reading = field(default_factory=Reading)

    @cached_property
    def record(self) -> dict[str, Any]:
        """The record of the run, from `run.json`."""
        return dict(json.loads((self.side_tables / "run.json").read_bytes()))

    @property
    def parameters(self) -> dict[str, Any]:
        """The study's section of the run's parameters."""
        return dict(self.record["parameters"][self.study])

    @cached_property
    def numbers(self) -> dict[tuple[str, ...], Number]:
        """Each score, by `(experiment, train, test, model, metric)`."""
        return {
            tuple(row[key] for key in Cell._fields): Number(row["value"], row["low"], row["high"])
            for row in self.scores.to_dict("records")
        }

    @cached_property
    def contrasts(self) -> dict[str, dict[Any, Any]]:
        """The evidence of each contrast of `claims.yaml` that was run, by its name."""
        named = self.evidence[self.evidence["id"].str.fullmatch(r"[a-z]\w*")]
        return {row["id"]: row for row in named.to_dict("records")}

    def model(self, name: str, experiment: str = "main") -> Named:
        """Return a model's name with the title of its entry."""
        title = self.titles.get(f"{experiment}/{name}") or self.titles.get(f"main/{name}")
        return Named(name, title or name)

    def has_table(self, name: str) -> bool:
        """Return whether the run has a side table of this name."""
        return (self.side_tables / f"{name}.parquet").exists()

    def table(self, name: str) -> pd.DataFrame:
        """Read the side table of this name."""
        self.reading.side_tables[name] = None
        return pd.read_parquet(self.side_tables / f"{name}.parquet")

    def rows(self, **wanted: Sequence[str]) -> pd.DataFrame:
        """Read the predictions that have one of the `wanted` values in each of those columns."""
        where = [(column, "in", list(values)) for column, values in wanted.items()]
        rows = pd.read_parquet(self.predictions, filters=where)
        read = rows[["experiment", "model"]].drop_duplicates().itertuples(index=False, name=None)
        self.reading.models |= dict.fromkeys(read)
        return rows

    def compared(self, pattern: str) -> pd.DataFrame:
        """Return the rows of evidence whose id matches `pattern`, and note their models as read."""
        rows = self.evidence[self.evidence["id"].str.fullmatch(pattern)]
        for side in (str(cell).split("/") for cell in [*rows["left"], *rows["right"]]):
            if len(side) == len(Cell._fields):
                self.reading.models |= dict.fromkeys((side[0], m) for m in side[3].split("+"))
        return rows

    def score(
        self, experiment: str, corpus: Corpus, model: str, metric: str, **shown: Any
    ) -> Entry:
        """Return the cell for one score, or `Absent` if it was not run.

        `shown` sets further fields of `Number`, such as `digits`.
        """
        train, test = (corpus, corpus) if isinstance(corpus, str) else corpus
        if not (found := self.numbers.get(key := (experiment, train, test, model, metric))):
            return Absent(shown.get("published"))
        self.reading.cells[key] = self.reading.models[experiment, model] = None
        return replace(found, **shown)

    def chance(self, experiment: str, corpus: Corpus, metric: str) -> float | None:
        """Return the score of the random baseline, for a figure's line of chance."""
        score = self.score(experiment, corpus, "random", metric)
        return score.value if isinstance(score, Number) else None

    def models(self, experiment: str, order: Sequence[str] = ()) -> list[Named]:
        """The models of an experiment: those in `order`, then those with a role, then any others.

        `improved` is left out, since it has a section of its own.
        """
        present = set(self.scores.loc[self.scores["experiment"] == experiment, "model"])
        present.discard("improved")
        known = [name for name in dict.fromkeys([*order, *self.roles]) if name in present]
        return [self.model(name, experiment) for name in known + sorted(present.difference(known))]

    def datasets(self, side: str = "test") -> list[Dataset]:
        """The catalogue's data sets that this run tested on or, with `train`, trained on."""
        present = set(self.scores[side])
        return [d for d in DATASETS.values() if d.study == self.study and d.name in present]
