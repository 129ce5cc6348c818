"""From raw comments to sentences: threadlab against markdown-it-py, lxml and pySBD.

Run it in a checkout, after `./reproduce -- data`, with `pysbd` installed. Given the path of a JSON
list of `{"text": …, "sentences": […]}` records, such as the golden rules, it also scores both.
"""

import json
import sys
import tarfile
import time
from collections.abc import Callable
from pathlib import Path

import lxml.html
import pysbd
from markdown_it import MarkdownIt
from timing import say, say_machine

from threadlab.text.quotations import split_quotations
from threadlab.text.tokens import sentences

CHAINS = Path("data/cmv_ad_hominem/threads.tar.bz2")
COMMENTS = 1000
LENGTHS = (2_000, 20_000, 200_000)
BROKEN = ("[url", "[quote]", "{{a|", "<div>", "*a ", "“", ">", "> a\nb\n")
MARKDOWN, SEGMENTER = MarkdownIt(), pysbd.Segmenter()


def by_threadlab(comment: str) -> list[str]:
    return sentences(split_quotations(comment).authored)


def by_peers(comment: str) -> list[str]:
    page = lxml.html.fragment_fromstring(MARKDOWN.render(comment), create_parent=True)
    for element in page.xpath("//blockquote | //pre"):
        element.drop_tree()
    return [sentence.strip() for sentence in SEGMENTER.segment(page.text_content())]


def reddit_comments() -> list[str]:
    bodies: list[str] = []
    with tarfile.open(CHAINS) as archive:
        for member in archive:
            if member.name.endswith(".json") and (lines := archive.extractfile(member)):
                bodies += [json.loads(line)["body"] for line in lines]
            if len(bodies) >= COMMENTS:
                break
    return bodies[:COMMENTS]


def measured(split: Callable[[str], list[str]], comments: list[str]) -> tuple[int, float]:
    """Return the number of sentences, and the processor time in seconds."""
    started = time.process_time()
    return sum(len(split(comment)) for comment in comments), time.process_time() - started


if __name__ == "__main__":
    say_machine()
    comments = reddit_comments()
    inputs = {f"{COMMENTS:,} comments": comments}
    inputs |= {f"{length:,} characters": ["\n\n".join(comments)[:length]] for length in LENGTHS}
    for name, texts in inputs.items():
        (found, ours), (expected, theirs) = measured(by_threadlab, texts), measured(by_peers, texts)
        say(name, ours, theirs, f"{found:,} sentences against {expected:,}")
    for piece in BROKEN:
        times = [measured(by_threadlab, [piece * (length // len(piece))])[1] for length in LENGTHS]
        print(f"{piece!r} repeated: " + ", ".join(f"{seconds:.3f} s" for seconds in times))
    for file in sys.argv[1:]:
        rules = json.loads(Path(file).read_bytes())
        for split in (by_threadlab, by_peers):
            passed = sum(split(rule["text"]) == rule["sentences"] for rule in rules)
            print(f"{split.__name__}: {passed} of {len(rules)} rules")
