"""Writing a table or a figure to its files."""

from pathlib import Path
from typing import Any

from threadlab.reporting.charts import as_svg
from threadlab.reporting.exhibits import Exhibit, Table
from threadlab.reporting.table_files import as_csv, as_data, as_latex


def write_exhibit(exhibit: Exhibit, tables: Path, figures: Path) -> dict[str, Any]:
    """Write a table as CSV and LaTeX in the folder `tables`, or a chart as SVG in `figures`.

    Returns the data from which Typst lays it out.
    """
    if isinstance(exhibit, Table):
        (tables / f"{exhibit.name}.csv").write_text(as_csv(exhibit), encoding="utf-8")
        (tables / f"{exhibit.name}.tex").write_text(as_latex(exhibit), encoding="utf-8")
        return as_data(exhibit)
    svg = as_svg(exhibit.figure)
    (figures / f"{exhibit.name}.svg").write_text(svg, encoding="utf-8")
    return {"caption": exhibit.caption, "svg": svg}
