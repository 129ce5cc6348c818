"""The gay-marriage dialogues of Misra et al., with their human summaries and pyramids.

Which sentences express which content units is model-labelled (see docs/data.md).
"""

import json
import re
from bisect import bisect_right
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from threadlab.corpora.schemas import Tables, chain, utterance_table
from threadlab.corpora.sentences import WITH_PYRAMIDS, label_tables

LABELS = Path(__file__).parent / "../tables/argument_importance.csv"
SCHEMAS = WITH_PYRAMIDS
TURN = re.compile(r"(S\d):\d+-")
SUMMARY_HEADER = re.compile(r"-{3,}\s*D\d+\s*-{3,}")


def read(folder: Path) -> Tables:
    sample_labels = folder / LABELS.name  # Only the sample has this file.
    labels = pd.read_csv(
        sample_labels if sample_labels.exists() else LABELS,
        dtype={"scu_uids": str},
        na_filter=False,
    )
    dialogues = {d["key"]: d for d in json.loads((folder / "dialogues.json").read_bytes())}
    utterances = []
    rows: dict[str, list[Any]] = {name: [] for name in SCHEMAS}
    for key in labels["key"].unique():
        text = dialogues[key]["Dialog"]
        _, *parts = TURN.split(text)
        utterances += chain(key, [turn.strip() for turn in parts[1::2]], parts[::2])
        starts = [marker.start() for marker in TURN.finditer(text)]
        for number, row in enumerate(labels[labels["key"] == key].to_dict("records")):
            item, turn = f"{key}/{number}", bisect_right(starts, row["start"]) - 1
            sentence, thread = text[row["start"] : row["end"]], key.partition("_")[0]
            rows["sentences"].append(
                (key, f"{key}:{turn}", item, thread, sentence, bool(row["important"]))
            )
            rows["expressed"] += [(item, f"{key}/{u}") for u in re.findall(r"\d+", row["scu_uids"])]
        weights = pyramid_weights(folder / "pyramids" / f"{key}.pyr")
        rows["units"] += [(key, f"{key}/{unit}", weight) for unit, weight in weights.items()]
        summaries = SUMMARY_HEADER.split(dialogues[key]["Summary"])[1:]
        rows["summaries"] += [(key, n, " ".join(s.split()), "") for n, s in enumerate(summaries)]
    return {"utterances": utterance_table(utterances), **label_tables(**rows)}


def pyramid_weights(file: Path) -> dict[str, int]:
    """Return the number of summaries that contribute to each content unit of a DUCView file."""
    pyramid = ElementTree.parse(file)
    text = "\n".join(line.text or "" for line in pyramid.iter("line"))
    starts = [header.start() for header in SUMMARY_HEADER.finditer(text)]
    return {
        unit.attrib["uid"]: len(
            {bisect_right(starts, int(part.attrib["start"])) for part in unit.iter("part")}
        )
        for unit in pyramid.iter("scu")
    }
