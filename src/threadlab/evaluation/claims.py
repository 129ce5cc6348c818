"""Computing the verdict on each claim from a study's estimates."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from threadlab.evaluation.bootstrap import Cell, Estimate, Estimates
from threadlab.evaluation.claim_files import ClaimFile, Comparison, Pattern, Question, Test
from threadlab.evaluation.comparisons import Outcome, compare, holm

Evidence = list[tuple[Comparison, Outcome]]


@dataclass
class Judge:
    """Makes comparisons between `estimates`, at the confidence `level`.

    `lists` has the values for which each `$name` in a pattern stands.
    """

    estimates: Estimates
    lists: Mapping[str, list[str]]
    level: float

    def evidence(self, tests: Sequence[Test], cell: Pattern) -> Evidence:
        """Return every comparison of `tests` with its outcome.

        The list is empty if a test has no comparison, or lacks a score.
        """
        evidence = []
        for test in tests:
            comparisons = list(test.comparisons(cell, self.lists))
            cells = [
                side for comparison in comparisons for side in (comparison.left, comparison.right)
            ]
            if not cells or any(isinstance(c, Cell) and c not in self.estimates for c in cells):
                return []
            evidence += [(comparison, self._outcome(comparison)) for comparison in comparisons]
        return evidence

    def answers(self, questions: Iterable[tuple[str, Question]]) -> pd.DataFrame:
        """Return a row per comparison, whose id is the question's name and the tested data set."""
        return pd.DataFrame(
            _listing(f"{name}/{comparison.left.test}", comparison, self._outcome(comparison))
            for name, question in questions
            for comparison in question.comparisons(self.estimates)
        )

    def _outcome(self, comparison: Comparison) -> Outcome:
        left = self.estimates[comparison.left]
        if isinstance(comparison.right, Cell):
            by_seed, draws, n = self.estimates[comparison.right]
            right = Estimate(by_seed * comparison.times, draws * comparison.times, n)
        else:
            right = Estimate(np.array([comparison.right]), np.array([comparison.right]), 0)
        return compare(left, comparison.relation, right, comparison.margin, self.level)


def judge_claims(file: ClaimFile, judge: Judge, scale: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the verdicts, a row per claim and corpus, and the evidence, a row per comparison.

    A claim is reproduced when all its comparisons hold, and contradicted when one of them fails
    after a Bonferroni correction for their number. Holm's correction then runs over the study.
    """
    rows: list[dict[str, Any]] = []
    listed: list[dict[str, Any]] = []
    for claim in file.claims:
        by_row = {key: judge.evidence(claim.tests, claim.cell_of(key)) for key in claim.rows}
        kept = [key for key, row in claim.rows.items() if by_row[key] or not row.optional]
        for key in kept or list(claim.rows)[:1]:
            row, cell, evidence = claim.rows[key], claim.cell_of(key), by_row[key]
            corpus, name = key.partition("/")[0], f"{claim.id}/{key}"
            if evidence:
                p_for = max(outcome.p_for for _, outcome in evidence)
                p_against = min(
                    1, len(evidence) * min(outcome.p_against for _, outcome in evidence)
                )
                verdict = "reproduced" if p_for < p_against else "contradicted"
                finding = {
                    "measured": _summary(evidence),
                    "verdict": verdict,
                    "p": min(p_for, p_against),
                }
            else:
                evidence = [
                    compared for test in claim.beside for compared in judge.evidence([test], cell)
                ]
                beside = "".join(
                    f" For comparison, {_sentence(*compared)}." for compared in evidence
                )
                finding = {
                    "measured": f"Missing: {claim.missing}.{beside}",
                    "verdict": "not testable",
                }
            described = {
                "id": name,
                "claim": claim.claim,
                "corpus": corpus,
                "fidelity": "direct" if scale in row.direct_at else "proxy",
            }
            rows.append(described | {"published": row.published or claim.published} | finding)
            listed += [_listing(name, *compared) for compared in evidence]
    for name, test in file.contrasts.items():
        listed += [_listing(name, *compared) for compared in judge.evidence([test], {})]
    tested = [row for row in rows if "p" in row]
    for record, p in zip(tested, holm([row["p"] for row in tested]), strict=True):
        record |= {"p": p} if p <= 1 - judge.level else {"p": p, "verdict": "inconclusive"}
    return pd.DataFrame(rows), pd.DataFrame(listed)


def _labels(comparison: Comparison) -> tuple[str, str]:
    """Each side, named by what sets it apart from the other."""
    left, right = comparison.left, comparison.right
    if not isinstance(right, Cell):
        return f"{left.model} {left.metric}", ""

    def label(cell: Cell) -> str:
        parts = [cell.model]
        parts += [f"({cell.experiment})"] * (left.experiment != right.experiment)
        parts += [cell.metric] * (left.metric != right.metric)
        if left.test != right.test:
            parts.append(f"on {cell.test}")
        elif left.train != right.train:
            parts.append(f"from {cell.train}")
        return " ".join(parts)

    times = f"{comparison.times:g} × " if comparison.times != 1 else ""
    return label(left), times + label(right)


def _sentence(comparison: Comparison, outcome: Outcome) -> str:
    left, right = _labels(comparison)
    paired = (
        isinstance(comparison.right, Cell) and comparison.right.metric == comparison.left.metric
    )
    # Rounded as the stored scores are, so that a table shows the same digits.
    text = (
        f"{left} {round(outcome.left, 4):.3f} against {right} {round(outcome.right, 4):.3f}"
        f"{f' in {comparison.left.metric}' if paired else ''}, a difference of "
        f"{outcome.left - outcome.right:+.3f} ({outcome.low:+.3f} to {outcome.high:+.3f})"
    )
    return " ".join(text.split())


def _summary(evidence: Evidence) -> str:
    weakest = max(evidence, key=lambda compared: (compared[1].p_for, -compared[1].p_against))
    lead = f"Weakest of {len(evidence)} comparisons: " if len(evidence) > 1 else ""
    return f"{lead}{_sentence(*weakest)}."


def _listing(name: str, comparison: Comparison, outcome: Outcome) -> dict[str, Any]:
    right = comparison.right
    return {
        "id": name,
        "left": "/".join(comparison.left),
        "relation": comparison.relation,
        "right": "/".join(right) if isinstance(right, Cell) else right,
        "left_value": outcome.left,
        "right_value": outcome.right,
        "low": outcome.low,
        "high": outcome.high,
        "p_for": outcome.p_for,
        "p_against": outcome.p_against,
    }
