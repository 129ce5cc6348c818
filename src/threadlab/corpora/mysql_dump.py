"""Rows from a `mysqldump` file, without a database."""

import re
from collections.abc import Iterator

VALUE = re.compile(r"'((?:[^'\\]++|\\.)*+)'|([^,()';]+)|(\))", re.DOTALL)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "0": "", "Z": ""}


def rows(dump: str, table: str) -> Iterator[dict[str, str | None]]:
    """Yield each row of `table` in the text of a dump, by column name, with NULL as None."""
    definition = dump.partition(f"CREATE TABLE `{table}` (")[2].partition(") ENGINE")[0]
    columns = re.findall(r"^ +`(\w+)`", definition, re.MULTILINE)
    for statement in re.findall(rf"^INSERT INTO `{table}` VALUES (.*)", dump, re.MULTILINE):
        values: list[str | None] = []
        for match in VALUE.finditer(statement):
            quoted, bare, end = match.groups()
            if end:
                yield dict(zip(columns, values, strict=True))
                values = []
            elif bare:
                values.append(None if bare == "NULL" else bare)
            else:
                values.append(re.sub(r"\\(.)", lambda m: ESCAPES.get(m[1], m[1]), quoted))
