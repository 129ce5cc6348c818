"""Where a finished run's time went, by stage and rule: `python benchmarks/workflow.py [RUN]`."""

import sys
from pathlib import Path

import pandas as pd
from timing import RUN

from threadlab.running.targets import rules_in

STAGES = {
    rule: stage
    for stage in ("data", "beyond", "report")
    for rule in rules_in(f"workflow/rules/{stage}.smk")
}


def total(jobs: pd.DataFrame, keys: list[str]) -> str:
    groups = jobs.assign(minutes=jobs["s"] / 60, gib=jobs["max_rss"] / 1024).groupby(keys)
    table = groups.agg(jobs=("s", "size"), minutes=("minutes", "sum"), peak_gib=("gib", "max"))
    table["percent"] = 100 * table["minutes"] / table["minutes"].sum()
    return table.sort_values("minutes", ascending=False).round(1).to_string()


if __name__ == "__main__":
    jobs = pd.concat(
        pd.read_csv(file, sep="\t", na_values="-").assign(
            stage=STAGES.get(rule, file.parent.name), rule=rule
        )
        for file in (Path(sys.argv[1]) if sys.argv[1:] else RUN).glob("benchmarks/*/*.tsv")
        for rule in [file.stem.partition("-")[0]]
    )
    print(total(jobs, ["stage"]), total(jobs, ["stage", "rule"]), sep="\n\n")
