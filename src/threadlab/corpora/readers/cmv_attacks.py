"""The ad hominem comments that end ChangeMyView chains, beside the comment before each.

The chains that earned a delta are left out, so that false alarms can be measured on them.
"""

import json
import tarfile
from pathlib import Path

import pandas as pd

from threadlab.corpora.derailment_labels import tone_schema, tone_tables
from threadlab.corpora.readers.cmv_ad_hominem import CONTEXT, FOOTER
from threadlab.corpora.schemas import Tables
from threadlab.text.quotations import authored_text, on_one_line

SCHEMAS = {"tones": tone_schema("attack")}


def read(folder: Path) -> Tables:
    rows = {}
    with tarfile.open(folder / "threads.tar.bz2") as archive:
        for member in archive:
            is_chain = member.name.endswith(".json") and "_ah_" in member.name
            if is_chain and (lines := archive.extractfile(member)):
                for attack, line in enumerate(list(lines)[CONTEXT - 1 :]):
                    record = json.loads(line)
                    text = on_one_line(authored_text(FOOTER.sub("", record["body"]), "markdown"))
                    rows[record["id"]] = record["link_id"], text, float(attack)
    comments = [(item, *row) for item, row in sorted(rows.items())]
    return tone_tables(pd.DataFrame(comments, columns=list(SCHEMAS["tones"].columns)))
