"""Where a finished run's time went, by rule: `python benchmarks/workflow.py [results/RUN]`."""

import sys
from pathlib import Path

import pandas as pd
from timing import RUN

if __name__ == "__main__":
    files = sorted((Path(sys.argv[1]) if sys.argv[1:] else RUN).glob("benchmarks/*/*.tsv"))
    jobs = pd.concat(
        pd.read_csv(file, sep="\t", na_values="-").assign(
            rule=f"{file.parent.name}/{file.stem.partition('-')[0]}"
        )
        for file in files
    )
    rules = jobs.assign(minutes=jobs["s"] / 60).groupby("rule")
    table = rules.agg(jobs=("s", "size"), minutes=("minutes", "sum"), peak_mib=("max_rss", "max"))
    table["percent"] = 100 * table["minutes"] / table["minutes"].sum()
    print(table.sort_values("minutes", ascending=False).round(1).to_string())
