"""ChangeMyView chains that end in an ad hominem or earn a delta (Habernal et al. 2018).

The input is the speakers and own words of the first three comments. The attack that follows them,
and every other field, would give the label away.
"""

import json
import re
import tarfile
from pathlib import Path

from threadlab.corpora.derailment_labels import OUTCOMES, outcome_table
from threadlab.corpora.schemas import Tables, chain, utterance_table
from threadlab.text.quotations import authored_text, on_one_line

SCHEMAS = {"outcomes": OUTCOMES}
CONTEXT = 3
FOOTER = re.compile(
    r"(?:^[_-]{3,}\s*)?^> \*(?:Hello, users of CMV! )?This is a footnote from.*?Happy CMVing!\*",
    re.MULTILINE | re.DOTALL,
)


def read(folder: Path) -> Tables:
    files = {}
    with tarfile.open(folder / "threads.tar.bz2") as archive:
        for member in archive:
            if member.name.endswith(".json") and (lines := archive.extractfile(member)):
                files[Path(member.name).stem] = [json.loads(line) for line in lines]
    utterances, outcomes = [], []
    # File names and the last comment's id tell the label, so a chain is named by its context.
    ordered = sorted(files, key=lambda file: (files[file][CONTEXT - 1]["id"], file))
    for number, file in enumerate(ordered):
        context = files[file][:CONTEXT]
        name = f"{context[-1]['id']}-{number}"
        texts = [
            on_one_line(authored_text(FOOTER.sub("", record["body"]), "markdown"))
            for record in context
        ]
        utterances += chain(name, texts, [record["author_name"] for record in context])
        outcomes.append((name, "_ah_" in file, files[file][-1]["link_id"], "all"))
    return {"utterances": utterance_table(utterances), "outcomes": outcome_table(outcomes)}
