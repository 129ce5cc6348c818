"""Timestamps as people and programs write them. Only their order matters."""

import re
from datetime import datetime

import pandas as pd

from threadlab.threads.records import ABSENT, Records

NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
GROUPED = re.compile(r"\d{1,3}([ ,.'\xa0\u202f])\d{3}(?:\1\d{3})+")
SHORTENED = re.compile(r"\d(?:[.,]\d{1,5})?E\+\d+")
TIME_ALONE = re.compile(r"\d{1,2}:\d\d(?::\d\d)?(?:\s*[ap]m)?", re.IGNORECASE)
# pandas reads GMT-0500 with the opposite sign, and stops at a zone's name in parentheses.
ZONE_NAME = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|(?<=[+-]\d{4}) \([^()]*\)$| \((?:UTC|GMT)\)$")
DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d\d)\b")


def _number(text: str) -> float | None:
    if grouped := GROUPED.fullmatch(text):
        return float(text.replace(grouped[1], ""))
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None


def _dates(texts: "pd.Series[str]", first: str) -> "pd.Series[float]":
    def unambiguous(text: str) -> str:
        text = ZONE_NAME.sub("", text)
        if not (found := DAY_AND_MONTH.match(text)):
            return text
        if first == "year" and re.fullmatch(r"\d\d-\d\d-\d\d", found[0]):
            return f"{datetime.strptime(found[1], '%y').year}{text[2:]}"
        day, month = (
            (found[1], found[3]) if first != "month" or found[2] == "." else (found[3], found[1])
        )
        year = found[4] if len(found[4]) == 4 else datetime.strptime(found[4], "%y").year
        # pandas would swap an impossible month for the day without a word.
        return f"{year}-{month:0>2}-{day:0>2}{text[found.end() :]}" if int(month) <= 12 else "?"

    dates = pd.to_datetime(texts.map(unambiguous), format="mixed", utc=True, errors="coerce")
    dates = dates.where(dates.dt.year > 1000)  # With no year, a date is read as of the year 1.
    return (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds()


def read_times(
    records: Records, texts: "pd.Series[str]", conversations: "pd.Series[str]"
) -> "pd.Series[float]":
    """Numbers that order each conversation. `texts` are by record number; a blank one gives NaN."""
    given = texts[~texts.str.casefold().isin(ABSENT)]
    cut = given.str.fullmatch(SHORTENED.pattern)
    records.refuse(cut, "a spreadsheet has cut the timestamp's digits off: export it as text.")
    records.refuse(given.map(TIME_ALONE.fullmatch).notna(), "the timestamp has no date.")
    numbers = given.map(_number).astype(float)
    if numbers.notna().all():
        either = given.str.fullmatch(r"[1-9]\d{0,2},\d{3}")
        if not either.all():
            records.refuse(either, "the timestamp's comma may or may not be decimal.")
        return numbers.reindex(texts.index)
    short = any(map(DAY_AND_MONTH.match, given))
    firsts = ("day", "month", "year") if short else ("day",)
    readings = [_dates(given.where(numbers.isna(), "?"), first) for first in firsts]
    whole = [own for own in readings if own.notna().all()]
    if not whole:
        unread = min(readings, key=lambda own: own.isna().sum()).isna()
        records.refuse(
            unread,
            f"the timestamp {given[unread].iloc[0][:40]!r} is no date, or is not written like the "
            "others. Write all as 2024-01-31 09:30, or all as numbers.",
        )
    first, *others = (own.groupby(conversations).rank(method="first") for own in whole)
    for moved in (own != first for own in others if not own.equals(first)):
        records.refuse(
            moved,
            f"the order depends on whether {given[moved].iloc[0]!r} starts with the day, the "
            "month or the year. Write dates as 2024-01-31.",
        )
    return whole[0].reindex(texts.index)
