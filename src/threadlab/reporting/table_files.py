"""Writing a table as CSV, booktabs LaTeX, Markdown, or data for Typst.

Text is escaped, so that none of it is read as markup or as a formula.
"""

import re
from itertools import pairwise
from typing import Any

import pandas as pd

from threadlab.core.formulas import csv_cell
from threadlab.reporting.exhibits import NOT_RUN, Absent, Entry, Named, Number, Table, title_of

LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "α": r"$\alpha$",
    "κ": r"$\kappa$",
    "×": r"$\times$",
    "→": r"$\to$",
    "†": r"$\dagger$",
    "±": r"$\pm$",
    "\n": " ",
}


def _published(entry: Number | Absent) -> list[str]:
    return [] if entry.published is None else [f"published {entry.published:g}"]


def _lines(entry: Entry) -> list[str]:
    """Return the lines of a cell: its text, and then any interval and published figure."""
    if isinstance(entry, str):
        return [title_of(entry)]
    published = _published(entry)
    if isinstance(entry, Absent):
        return [NOT_RUN, *published]
    return [entry.text, *filter(None, [entry.interval]), *published]


def numeric_columns(table: Table) -> list[bool]:
    """Return whether each column holds anything but text."""
    return [
        any(not isinstance(row[n], str) for row in table.rows) for n in range(len(table.header))
    ]


def _field(entry: Entry, part: str) -> str:
    if part == "value" and not isinstance(entry, Number):
        return csv_cell(str(entry) if isinstance(entry, str) else NOT_RUN)
    value = getattr(entry, part, None)
    return "" if value is None else f"{value:z.4f}".rstrip("0").rstrip(".")


def as_csv(table: Table) -> str:
    """Return a table as CSV, with separate columns for intervals and published figures."""
    columns = [
        (number, part, str(name) if part == "value" else f"{name} {part}")
        for number, name in enumerate(table.header)
        for part in ("value", "low", "high", "published")
        if part == "value" or any(_field(row[number], part) for row in table.rows)
    ]
    header = [csv_cell(name) for _, _, name in columns]
    rows = ([_field(row[number], part) for number, part, _ in columns] for row in table.rows)
    return "".join(",".join(cells) + "\n" for cells in [header, *rows])


def frame_as_csv(frame: pd.DataFrame) -> str:
    """Return a DataFrame of text and numbers as CSV."""
    rows = [
        [cell if isinstance(cell, str) else "" if pd.isna(cell) else Number(cell) for cell in row]
        for row in frame.itertuples(index=False)
    ]
    return as_csv(Table("", "", list(frame.columns), rows))


def _latex(text: str) -> str:
    return "".join(LATEX.get(sign, sign) for sign in text)


def _cell(entry: Entry) -> dict[str, Any]:
    """Return the parts of a cell on a page: its text, what stands beside it, and what below."""
    if isinstance(entry, str):
        named = {"link": entry.link, "cites": entry.cites} if isinstance(entry, Named) else {}
        return {"text": title_of(entry)} | {key: value for key, value in named.items() if value}
    if isinstance(entry, Absent):
        return {"text": NOT_RUN, "below": _published(entry), "faint": True}
    parts: dict[str, Any] = {
        "text": entry.text,
        "beside": entry.reach,
        "below": _published(entry),
        "best": entry.best,
    }
    if entry.reach.startswith("[") and not entry.ends:  # It would not fit in a narrow column.
        parts["below"] = [parts.pop("beside"), *_published(entry)]
    return {key: value for key, value in parts.items() if value}


def latex_figure(picture: str, caption: str, label: str) -> str:
    """Return a LaTeX `figure` environment for a `picture`, which needs the graphicx package."""
    return (
        f"\\begin{{figure}}\n\\centering\n\\includegraphics[width=\\linewidth]{{{picture}}}\n"
        f"\\caption{{{_latex(caption)}}}\n\\label{{fig:{label}}}\n\\end{{figure}}\n"
    )


def as_latex(table: Table, label: str) -> str:
    """Return a LaTeX `table` environment that needs only the booktabs package."""

    def cell(entry: Entry) -> str:
        parts = _cell(entry)
        first = _latex(parts["text"])
        first = rf"\textbf{{{first}}}" if "best" in parts else first
        first += rf"\,{{\scriptsize {_latex(parts['beside'])}}}" if "beside" in parts else ""
        below = "".join(rf"\\{{\scriptsize {_latex(line)}}}" for line in parts.get("below", []))
        return rf"\shortstack[r]{{{first}{below}}}" if below else first

    widths = table.widths or [0] * len(table.header)
    free = 0.95 - 0.15 * list(widths).count(0)
    columns = "".join(
        rf"p{{{free * width / sum(widths):.2f}\linewidth}}" if width else "r" if numeric else "l"
        for width, numeric in zip(widths, numeric_columns(table), strict=True)
    )
    header, *rows = (" & ".join(map(cell, row)) + r" \\" for row in [table.header, *table.rows])
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\small",
            rf"\caption{{{_latex(table.caption)}}}",
            rf"\label{{tab:{label}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            "\\end{tabular}\n\\end{table}\n",
        ]
    )


def as_markdown(table: Table) -> str:
    """Return a table as Markdown, without its caption."""

    def cell(entry: Entry) -> str:
        return re.sub(
            r"([\\`*<>|\[\]]|(?<!\w)_)", r"\\\1", " ".join(_lines(entry)).replace("\n", " ")
        )

    header, *rows = (f"| {' | '.join(map(cell, row))} |" for row in [table.header, *table.rows])
    return "\n".join([header, "|" + "---|" * len(table.header), *rows])


def as_data(table: Table) -> dict[str, Any]:
    """Return a table as the data that `layout.typ` reads.

    `continues` says whether each row has the same first cell as the row above it.
    """
    return {
        "caption": table.caption,
        "header": list(map(title_of, table.header)),
        "rows": [list(map(_cell, row)) for row in table.rows],
        "continues": [False, *(above[0] == row[0] for above, row in pairwise(table.rows))],
        "numeric": numeric_columns(table),
        "widths": list(table.widths),
    }
