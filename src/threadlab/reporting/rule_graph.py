"""The graph of the default run's rules, drawn without Graphviz."""

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

from matplotlib.figure import Figure

from threadlab.core.places import WORKFLOW
from threadlab.reporting.charts import INK, WIDTH, as_svg

LANES = {"summarization": 0, "derailment": 1, "agreement": 2}
PER_ROW = 2
# A line from `validate` to each rule that reads a table would hide all the others.
FAINT = ("validate", "fetch_encoder")


def _edges() -> set[tuple[str, str]]:
    """Asked in an empty folder, so that the answer does not depend on what has been run."""
    command = [sys.executable, "-m", "snakemake", "-s", str(WORKFLOW / "Snakefile"), "--rulegraph"]
    with tempfile.TemporaryDirectory() as empty:
        dot = subprocess.run(
            command, cwd=empty, stdout=subprocess.PIPE, text=True, check=True
        ).stdout
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}
    return {(a, b) for a, b in edges if a not in (b, "rule_graph") and b != "all"}


def _direct(edges: set[tuple[str, str]]) -> tuple[list[tuple[str, str]], dict[str, int]]:
    """The edges that no longer path implies, and each rule's depth."""
    parents = defaultdict(set)
    for parent, child in edges:
        parents[child].add(parent)
    above: dict[str, set[str]] = {}
    depth: dict[str, int] = {}
    for rule in list(TopologicalSorter(parents).static_order()):
        above[rule] = set().union(*(above[own] | {own} for own in parents[rule]))
        depth[rule] = max((depth[own] + 1 for own in parents[rule]), default=0)
    return sorted((a, b) for a, b in edges if not any(a in above[own] for own in parents[b])), depth


def _places(depth: dict[str, int], files: dict[str, str]) -> dict[str, tuple[float, float]]:
    """A lane per study, with the data rules above and the report rules below."""
    places: dict[str, tuple[float, float]] = {}
    top = 0
    between = sorted(set(files.values()) - {"data", *LANES, "report"})
    for band in (["data"], list(LANES), *([file] for file in between), ["report"]):
        bottom = top
        for file in band:
            row = top
            rules = sorted(rule for rule in depth if files[rule] == file)
            for level in sorted({depth[rule] for rule in rules}):
                peers = [rule for rule in rules if depth[rule] == level]
                for start in range(0, len(peers), PER_ROW):
                    shown = peers[start : start + PER_ROW]
                    for n, rule in enumerate(shown):
                        places[rule] = (LANES.get(file, 1) + (n + 0.5) / len(shown), row)
                    row += 1
            bottom = max(bottom, row)
        top = bottom
    return places


def draw(rules: list[Path], figure: Path) -> None:
    """Job: `rules` are the rule files, which give each rule its lane."""
    files = {
        name: file.stem
        for file in rules
        for name in re.findall(r"^rule (\w+):", file.read_text(encoding="utf-8"), re.MULTILINE)
    }
    edges, depth = _direct(_edges())
    places = _places(depth, files)
    rows = max(y for _, y in places.values()) + 1
    drawing = Figure((WIDTH, 0.36 * rows))
    axes = drawing.add_axes((0, 0, 1, 1), xlim=(-0.03, len(LANES) + 0.03), ylim=(rows - 0.5, -0.5))
    axes.set_axis_off()
    for parent, child in edges:
        (x0, y0), (x1, y1) = places[parent], places[child]
        colour = "#cccccc" if parent in FAINT else "#777777"
        arrow = {
            "arrowstyle": "-|>",
            "color": colour,
            "lw": 0.6,
            "shrinkA": 0,
            "shrinkB": 0,
            "mutation_scale": 6,
        }
        axes.annotate("", (x1, y1 - 0.24), (x0, y0 + 0.2), arrowprops=arrow, zorder=1)
    for rule, (x, y) in places.items():
        box = {"boxstyle": "round,pad=0.3", "fc": "white", "ec": INK[LANES.get(files[rule], -1)]}
        axes.text(x, y, rule, ha="center", va="center", size=6.5, bbox=box, zorder=2)
    figure.write_text(as_svg(drawing), encoding="utf-8")
