"""Cutting the replicated models' scores at the gold length, and measuring those extracts.

The gold length is the number of sentences that a conversation's labels call important. The model
`selected`, which is the best-validated one in each fold, is also chosen here.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from threadlab.corpora.overlap import normalise
from threadlab.learning.predictions import choose_by_validation, write_predictions
from threadlab.summarization.protocol import as_labels
from threadlab.summarization.selection import gold_cut

Grams = Counter[tuple[str, ...]]


def grams(text: str, size: int) -> Grams:
    """Count the runs of `size` words in a normalised text."""
    words = normalise(text).split()
    return Counter(zip(*(words[start:] for start in range(size)), strict=False))


def rouge(extract: Grams, summaries: Sequence[Grams]) -> float:
    """Return the ROUGE-N F1 of an extract, without stemming, as a mean over the human summaries."""
    scores = [
        2 * (extract & summary).total() / max(extract.total() + summary.total(), 1)
        for summary in summaries
    ]
    return sum(scores) / len(scores)


def pyramid_score(expressed: Iterable[str], weights: Mapping[str, int]) -> float:
    """Return the share of the pyramid's `weights` that the `expressed` units cover, each once."""
    return sum(weights[unit] for unit in set(expressed)) / sum(weights.values())


class Judge:
    """Scores the extracts of one corpus. A user's topic has no pyramids or summaries."""

    def __init__(self, tables: Path, sentences: pd.DataFrame) -> None:
        self.sentences = sentences
        self.units: dict[str, list[str]] = {}
        self.weights: dict[object, dict[str, int]] = {}
        self.summaries = {}
        if (tables / "units.parquet").exists():
            expressed, units, parts = (
                pd.read_parquet(tables / f"{name}.parquet")
                for name in ("expressed", "units", "summaries")
            )
            for item, unit in zip(expressed["item"], expressed["unit"], strict=True):
                self.units.setdefault(item, []).append(unit)
            # Only a unit that some sentence is linked to can be covered.
            for name, rows in units[units["unit"].isin(expressed["unit"])].groupby(
                "conversation_id"
            ):
                self.weights[name] = dict(zip(rows["unit"], rows["weight"], strict=True))
            for name, rows in parts.groupby("conversation_id"):
                whole = rows.groupby("summary")["text"].agg(" ".join)
                self.summaries[name] = {n: [grams(text, n) for text in whole] for n in (1, 2)}

    def measure(self, chosen: pd.Series[bool]) -> Iterator[tuple[str, str, float]]:
        """Yield `(group, metric, value)` for each conversation's extract of `chosen` sentences."""
        for name, extract in self.sentences[chosen].groupby("conversation_id"):
            group, text = extract["group"].iloc[0], " ".join(extract["text"])
            yield group, "both_speakers", float(len(set(extract["speaker"])) > 1)
            if name in self.weights:
                units = (unit for item in extract["item"] for unit in self.units.get(item, []))
                yield group, "pyramid", pyramid_score(units, self.weights[name])
            for size, summaries in self.summaries.get(name, {}).items():
                yield group, f"rouge_{size}", rouge(grams(text, size), summaries)


def _areas(sentences: pd.DataFrame, scores: pd.Series[float]) -> Iterator[tuple[str, str, float]]:
    """Yield the AUROC within each conversation that has both labels, as `Judge.measure` does.

    A ranker's scores mean nothing across conversations, so this is the fair AUROC for it.
    """
    ranks = scores.groupby(sentences["conversation_id"]).rank() * sentences["important"]
    counted = sentences.assign(ranks=ranks).groupby(["conversation_id", "group"], as_index=False)
    sums = counted.agg(ranks=("ranks", "sum"), kept=("important", "sum"), size=("item", "size"))
    for _, group, ranks, kept, size in sums.to_numpy():
        if 0 < kept < size:
            yield group, "auroc_within", (ranks - kept * (kept + 1) / 2) / (kept * (size - kept))


def _as_ranks(rows: pd.DataFrame) -> pd.DataFrame:
    """Return predictions whose scores are quantiles within their fold.

    One fold may choose an SVM's margins and another a network's probabilities. Pooled as they are,
    those would give a meaningless AUROC.
    """
    return rows.assign(score=rows.groupby(["seed", "fold"])["score"].rank(pct=True).to_numpy())


def run(
    dataset: str, tables: Path, items: Path, scored: list[Path], predictions: Path, measures: Path
) -> None:
    """Job: from the predictions in `scored`, write further `predictions` and some `measures`.

    The predictions are the model `selected` in `main`, and the experiment `gold_length`. The
    measures are the pyramid score, ROUGE and the presence of both speakers in each extract, and
    the AUROC within each conversation.
    """
    sentences = pd.read_parquet(items)
    main = pd.concat(map(pd.read_parquet, scored)).query("experiment == 'main'")
    selected = _as_ranks(choose_by_validation(main.dropna(subset="validation")))
    selected = selected.assign(model="selected")
    parts, extracts, areas = [selected], [("gold", 0, sentences["important"])], []
    for _, run in pd.concat([main.query("model != 'majority'"), selected]).groupby(
        ["model", "seed"]
    ):
        rows = sentences[["item"]].merge(run, validate="1:1")
        chosen = gold_cut(sentences, rows["score"])
        parts.append(rows.assign(experiment="gold_length", prediction=as_labels(chosen)))
        extracts.append((rows["model"][0], rows["seed"][0], pd.Series(chosen)))
        areas += [(*extracts[-1][:2], *area) for area in _areas(sentences, rows["score"])]
    write_predictions(parts, "summarization", predictions)
    judge = Judge(tables, sentences)
    records = [
        (model, seed, *measure)
        for model, seed, chosen in extracts
        for measure in judge.measure(chosen)
    ]
    columns = ["model", "seed", "group", "metric", "value"]
    table = pd.concat(
        pd.DataFrame(rows, columns=columns).assign(experiment=experiment)
        for experiment, rows in (("extracts", records), ("gold_length", areas))
    )
    table.assign(train=dataset, test=dataset).to_parquet(measures, index=False)
