"""The study's data sets and what is trained and tested on them. The workflow reads this."""

from typing import NamedTuple


class Dataset(NamedTuple):
    corpus: str
    """Data sets from one corpus share discussions, and so share their folds."""
    threads: bool
    three_way: bool


DATASETS = {
    "abcd": Dataset("abcd", True, True),
    "createdebate": Dataset("createdebate", True, True),
    "iac": Dataset("iac", True, True),
    "iac_spans": Dataset("iac", True, True),
    "awtp": Dataset("awtp_pairs", False, True),
    "abcd_pairs": Dataset("abcd_pairs", False, False),
    # Unrated replies that the ABCD rule calls *none*, for the sensitivity experiment alone.
    "iac_unrated": Dataset("iac", True, True),
}
IMPROVED = ["iac_spans", "createdebate"]
LENDERS = [*IMPROVED, "abcd_pairs"]  # What the input `elsewhere` learns from.


def dataset(name: str) -> Dataset:
    """A user's corpus is a data set of its own name."""
    return DATASETS.get(name, Dataset(name, True, True))


def tested(with_abcd: bool) -> list[str]:
    return [name for name in DATASETS if name != "iac_unrated" and (with_abcd or name != "abcd")]


def trained(with_abcd: bool) -> list[str]:
    return [name for name in tested(with_abcd) if name != "awtp"]


def three_way(with_abcd: bool) -> list[str]:
    return [name for name in trained(with_abcd) if DATASETS[name].three_way]


def tests_of(experiment: str, train: str, with_abcd: bool) -> list[str]:
    """`main` pairs data sets with the same classes; `two_way` drops *none* and pairs them all."""
    if train not in DATASETS:
        return [train]
    return [
        name
        for name in tested(with_abcd)
        if experiment == "two_way" or DATASETS[name].three_way == DATASETS[train].three_way
    ]


def curve_tests(train: str) -> list[str]:
    """The study's three curves: ABCD on itself, and ABCD and IAC on IAC and on AWTP."""
    return list(dict.fromkeys([train, "iac", "awtp"]))
