"""Which of its inputs a candidate for `improved` can use on a corpus."""

from collections.abc import Collection


def usable_inputs(inputs: list[str], absent: Collection[str], portable: bool) -> list[str] | None:
    """The candidate's inputs, or None if it needs one that is `absent` and so cannot run.

    The portable candidate always runs, since it is exported: it goes without what is absent.
    """
    present = [name for name in inputs if name not in absent]
    return present if portable or present == inputs else None
