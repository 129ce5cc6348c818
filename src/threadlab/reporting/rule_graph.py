"""The graph of the default run's rules, drawn without Graphviz."""

from collections import defaultdict
from graphlib import TopologicalSorter

from matplotlib.figure import Figure

from threadlab.reporting.charts import INK, WIDTH, as_svg

LANES = {"summarization": 0, "derailment": 1, "agreement": 2}
PER_ROW = 2
# A line from `validate` to each rule that reads a table would hide all the others.
FAINT = ("validate", "fetch_encoder")


def _direct(edges: set[tuple[str, str]]) -> tuple[list[tuple[str, str]], dict[str, int]]:
    """The edges that no longer path implies, and each rule's depth."""
    parents = defaultdict(set)
    for parent, child in edges:
        parents[child].add(parent)
    above: dict[str, set[str]] = {}
    depth: dict[str, int] = {}
    for rule in list(TopologicalSorter(parents).static_order()):
        above[rule] = set().union(*(above[parent] | {parent} for parent in parents[rule]))
        depth[rule] = max((depth[parent] + 1 for parent in parents[rule]), default=0)
    return sorted(
        (a, b) for a, b in edges if not any(a in above[parent] for parent in parents[b])
    ), depth


def _places(depth: dict[str, int], stages: dict[str, str]) -> dict[str, tuple[float, float]]:
    """A lane per study, with the data rules above and the report rules below."""
    places: dict[str, tuple[float, float]] = {}
    top = 0
    between = sorted(set(stages.values()) - {"data", *LANES, "report"})
    for band in (["data"], list(LANES), *([stage] for stage in between), ["report"]):
        bottom = top
        for stage in band:
            row = top
            rules = sorted(rule for rule in depth if stages[rule] == stage)
            for level in sorted({depth[rule] for rule in rules}):
                peers = [rule for rule in rules if depth[rule] == level]
                for start in range(0, len(peers), PER_ROW):
                    shown = peers[start : start + PER_ROW]
                    for n, rule in enumerate(shown):
                        places[rule] = (LANES.get(stage, 1) + (n + 0.5) / len(shown), row)
                    row += 1
            bottom = max(bottom, row)
        top = bottom
    return places


def as_figure(needs: set[tuple[str, str]], stages: dict[str, str]) -> str:
    """Return the graph as SVG.

    `needs` pairs each rule with one that reads its output, and `stages` has the stage of each rule.
    """
    edges, depth = _direct(needs)
    places = _places(depth, stages)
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
        box = {"boxstyle": "round,pad=0.3", "fc": "white", "ec": INK[LANES.get(stages[rule], -1)]}
        axes.text(x, y, rule, ha="center", va="center", size=6.5, bbox=box, zorder=2)
    return as_svg(drawing)
