"""The 4forums discussions of the Internet Argument Corpus, and its rated quote-response pairs.

An utterance holds its author's own words, without inline quotations; `quoting` has the posts that
quote, as they were written. `ratings` holds the two spans that the raters saw. The links from
ratings to posts are a reconstruction (see docs/data.md).
"""

import json
from collections import defaultdict
from pathlib import Path

import pandas as pd
import pandera.pandas as pa

from threadlab.corpora.schemas import Tables, Utterance, utterance_table
from threadlab.corpora.trees import sound_links
from threadlab.text.quotations import authored_text, excerpt_text

LINKS = Path(__file__).parent / "../tables/iac_pair_links.csv"
SCHEMAS = {
    "ratings": pa.DataFrameSchema(
        {
            "item": pa.Column(str, unique=True),
            "conversation_id": pa.Column(str),
            "quote_id": pa.Column(str, nullable=True),
            "response_id": pa.Column(str),
            "quote": pa.Column(str),
            "response": pa.Column(str),
            "rating": pa.Column(float, pa.Check.in_range(-5, 5)),
        },
        strict=True,
    ),
    "quoting": pa.DataFrameSchema(
        {"id": pa.Column(str, unique=True), "raw": pa.Column(str)}, strict=True
    ),
}


def read(folder: Path) -> Tables:
    utterances: list[Utterance] = []
    whole: dict[str, str] = {}
    quoting = []
    for file in sorted((folder / "discussions").glob("[!.]*.json"), key=lambda f: int(f.stem)):
        quoted = defaultdict(list)
        for post, (start, end, *_) in json.loads((folder / "quotes" / file.name).read_bytes()):
            quoted[post].append((start, end))
        rows = []
        for post, _, author, text, _, parent, *_ in json.loads(file.read_bytes())[0]:
            post_id = f"{file.stem}:{post}"
            whole[post_id] = text
            if quoted[post]:
                quoting.append((post_id, text))
            words = authored_text(without_ranges(text, quoted[post]), "forum")
            rows.append((file.stem, post_id, f"{file.stem}:{parent}", author, words))
        utterances += sound_links(rows)
    return {
        "utterances": utterance_table(utterances),
        "quoting": pd.DataFrame(quoting, columns=["id", "raw"], dtype="str"),
        "ratings": _ratings(folder, whole),
    }


def without_ranges(text: str, ranges: list[tuple[int, int]]) -> str:
    """Return `text` without the character ranges, which may overlap. A blank line replaces each."""
    kept, position = [], 0
    for start, end in [*sorted(ranges), (len(text), len(text))]:
        kept.append(text[position:start].strip())
        position = max(position, end)
    return "\n\n".join(filter(None, kept))


def _ratings(folder: Path, whole: dict[str, str]) -> pd.DataFrame:
    sample_links = folder / LINKS.name  # Only the sample has this file.
    links = pd.read_csv(
        sample_links if sample_links.exists() else LINKS, dtype={"quote_post_id": str}
    )
    rated = pd.read_csv(folder / "qr_averages.csv", usecols=["key", "discussion_id", "agreement"])
    position = {post: number for number, post in enumerate(whole)}
    rows = []
    for link in links.merge(rated.dropna(), on=["key", "discussion_id"]).to_dict("records"):
        name = str(link["discussion_id"])
        quote, response = f"{name}:{link['quote_post_id']}", f"{name}:{link['response_post_id']}"
        text = whole[response]
        rows.append(
            (
                link["key"].strip("()").replace(", ", "-"),
                name,
                quote if position.get(quote, len(position)) < position[response] else None,
                response,
                excerpt_text(text[link["quote_start"] : link["quote_end"]].strip(), "forum"),
                excerpt_text(text[link["response_start"] : link["response_end"]].strip(), "forum"),
                float(link["agreement"]),
            )
        )
    return pd.DataFrame(rows, columns=list(SCHEMAS["ratings"].columns))
