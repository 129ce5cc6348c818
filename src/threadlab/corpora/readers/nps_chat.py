"""NPS Chat posts with their dialogue acts. `System` posts are not speech, and are left out."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pandera.pandas as pa

from threadlab.corpora.schemas import Tables, Utterance, utterance_table

ACTS = (
    "Accept Bye Clarify Continuer Emotion Emphasis Greet Other Reject Statement "
    "nAnswer whQuestion yAnswer ynQuestion"
).split()
SCHEMAS = {
    "acts": pa.DataFrameSchema(
        {"id": pa.Column(str, unique=True), "act": pa.Column(str, pa.Check.isin(ACTS))}, strict=True
    )
}


def read(folder: Path) -> Tables:
    utterances: list[Utterance] = []
    acts = []
    with zipfile.ZipFile(folder / "nps_chat.zip") as archive:
        for file in sorted(name for name in archive.namelist() if name.endswith("posts.xml")):
            log = Path(file).stem
            for number, post in enumerate(ElementTree.fromstring(archive.read(file)).iter("Post")):
                if post.get("class") != "System":
                    post_id = f"{log}:{number}"
                    utterances.append(
                        (log, post_id, None, post.get("user"), (post.text or "").strip())
                    )
                    acts.append((post_id, post.get("class")))
    return {
        "utterances": utterance_table(utterances),
        "acts": pd.DataFrame(acts, columns=["id", "act"]),
    }
