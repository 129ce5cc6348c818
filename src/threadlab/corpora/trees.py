"""Making a sound reply tree from links as they come."""

from collections.abc import Iterable

from threadlab.corpora.schemas import Utterance


def sound_links(rows: Iterable[Utterance]) -> list[Utterance]:
    """One conversation's rows, with no parent where the link names no earlier utterance."""
    earlier: set[str] = set()
    mended = []
    for conversation, own, parent, speaker, text in rows:
        mended.append((conversation, own, parent if parent in earlier else None, speaker, text))
        earlier.add(own)
    return mended
