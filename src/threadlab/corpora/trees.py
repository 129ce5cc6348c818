"""Making a sound reply tree from links as they come."""

from collections.abc import Iterable

from threadlab.corpora.schemas import Utterance


def sound_links(rows: Iterable[Utterance]) -> list[Utterance]:
    """Return one conversation's rows, without any link that names no earlier utterance."""
    earlier: set[str] = set()
    mended = []
    for conversation, name, parent, speaker, text in rows:
        mended.append((conversation, name, parent if parent in earlier else None, speaker, text))
        earlier.add(name)
    return mended
