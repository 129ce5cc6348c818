"""Progress as whole lines, which stay readable in a log and when several jobs share a terminal."""

import logging
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

SECONDS_BETWEEN_LINES = 20

log = logging.getLogger("threadlab.core.progress")


class _Lines:
    def write(self, text: str) -> None:
        if text.strip():
            log.info(text.strip())


def meter(label: str, items: Iterable[Any] | None = None, **options: Any) -> tqdm[Any]:
    """Return a tqdm meter that logs a line every `SECONDS_BETWEEN_LINES` seconds.

    Work that ends sooner logs nothing. `options` are passed to tqdm.
    """
    defaults: dict[str, Any] = {
        "file": _Lines(),
        "delay": SECONDS_BETWEEN_LINES,
        "mininterval": SECONDS_BETWEEN_LINES,
        "miniters": 1,
        "bar_format": "{desc}: {n_fmt}/{total_fmt} {unit}, {elapsed} gone, {remaining} left",
        "unit": "done",
        "position": 0,
    }
    return tqdm(items, desc=label, **defaults | options)


def progress[T](items: Iterable[T], label: str) -> Iterable[T]:
    """Iterate over `items`, reporting how far the loop has come."""
    return meter(label, items)
