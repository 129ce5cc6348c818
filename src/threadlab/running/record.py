"""Gathering a study's predictions, its small tables and the record of how they were made."""

import json
import os
import platform
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
from cpuinfo import get_cpu_info

from threadlab import __version__
from threadlab.core.places import WORKFLOW
from threadlab.corpora.schemas import validate
from threadlab.learning.predictions import RUN, schema
from threadlab.running.receipts import Receipt, jobs_behind


def _output(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except OSError, subprocess.CalledProcessError:
        return ""


def _revision() -> str:
    git = ("git", "-C", str(WORKFLOW))
    if not (WORKFLOW / ".git").exists() or not (
        commit := _output(*git, "rev-parse", "--short=12", "HEAD")
    ):
        return f"release {__version__}"
    changed = _output(
        *git, "status", "--porcelain", "--", "src", "workflow", "Snakefile", "params.yaml"
    )
    return f"{commit}, with uncommitted changes" if changed else commit


def hardware(jobs: Iterable[Receipt] = ()) -> dict[str, Any]:
    """Return the processor, its bf16 support, the cores, the memory, and the GPUs `jobs` used."""
    processor = get_cpu_info()
    return {
        "processor": processor.get("brand_raw", platform.machine()),
        "bf16": "avx512_bf16" in processor.get("flags", []),
        "cores": os.cpu_count(),
        "memory_gib": round(psutil.virtual_memory().total / 2**30),
        "gpu": ", ".join(sorted({job.gpu for job in jobs if job.gpu})) or None,
    }


def _compute(study: str, jobs: Mapping[str, Receipt]) -> list[dict[str, Any]]:
    """Time and peak memory by rule, of those `jobs` that belong to the study."""
    by_rule = defaultdict(list)
    for name, receipt in jobs.items():
        if name.startswith(f"{study}/"):
            by_rule[Path(name).name.partition("-")[0]].append(receipt)
    return [
        {
            "rule": rule,
            "jobs": len(receipts),
            "seconds": round(sum(receipt.seconds for receipt in receipts)),
            "peak_mib": max(receipt.peak_mib for receipt in receipts),
        }
        for rule, receipts in by_rule.items()
    ]


def _store(table: pd.DataFrame, path: Path) -> None:
    """Write `table` as tightly compressed Parquet, since these files are committed."""
    arrow = pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()
    # Every model repeats the same ids, which compress far better as text, in large pages.
    coded = [name for name in arrow.column_names if name not in ("group", "item")]
    large = {"row_group_size": 2**22, "max_rows_per_page": 2**22, "data_page_size": 2**24}
    pq.write_table(
        arrow, path, compression="zstd", compression_level=12, use_dictionary=coded, **large
    )


def collect(
    study: str,
    parts: list[Path],
    tables: dict[str, list[Path]],
    data: dict[str, str],
    parameters: dict[str, Any],
    scale: str,
    command: str,
    run: Path,
    predictions: Path,
    side_tables: Path,
) -> None:
    """Job: gather the files in `parts` into a study's `predictions`, and write its side tables.

    The folder `side_tables` gets one table for each list of files in `tables`, and the record
    `run.json`. Later steps read nothing else.
    """
    side_tables.mkdir()
    rows = pd.concat(t for t in map(pd.read_parquet, parts) if len(t)).sort_values(
        ["test", *RUN, "item"]
    )
    rows = validate(schema(study), rows, f"The predictions table of {study}")
    if "prefixes" in rows:
        # Only the main comparison is followed comment by comment, and these are most of the bytes.
        followed = rows.loc[rows["experiment"] == "main", [*RUN, "item", "prefixes"]]
        _store(followed, side_tables / "prefixes.parquet")
    _store(rows.drop(columns="prefixes", errors="ignore"), predictions)
    for name, pieces in tables.items():
        _store(pd.concat(map(pd.read_parquet, pieces)), side_tables / f"{name}.parquet")
    jobs = jobs_behind([*parts, *chain(*tables.values())], run)
    packages = {name: used for job in jobs.values() for name, used in job.packages.items()}
    record = {
        "scale": scale,
        "command": command,
        "revision": _revision(),
        "data": data,
        "parameters": parameters,
        "packages": {"threadlab": __version__} | dict(sorted(packages.items())),
        "hardware": hardware(jobs.values()),
        "compute": _compute(study, jobs),
        "processor_seconds": {name: job.processor_seconds for name, job in jobs.items()},
    }
    (side_tables / "run.json").write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
