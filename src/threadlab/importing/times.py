"""Reading timestamps as people and programs write them. Only their order matters."""

import re

import pandas as pd

from threadlab.importing.fields import ABSENT
from threadlab.importing.messages import option
from threadlab.importing.records import Records

NUMBER = r"[-+]?[0-9]+(?:[.,][0-9]+)?(?:e\+[0-9]+)?"
GROUPED = re.compile(r"[0-9]{1,3}([ ,.'\xa0\u202f])[0-9]{3}(?:\1[0-9]{3})+")
SHORTENED = r"\d(?:[.,]\d{1,5})?[eE]\+\d+"
TIME_ALONE = r"(?i)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m)?\s*(?:z|utc|[+-][\d:]+)?"
# pandas reads GMT-0500 with the opposite sign, and stops at a zone's name in parentheses.
ZONE_NAME = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|(?<=[+-]\d{4}) \([^()]*\)$| \((?:UTC|GMT)\)$")
DAY_AND_MONTH = re.compile(
    r"(?<![\d:/])(?<!\d\.)(\d\d?) ?([./ -]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])"
)
# pandas guesses at the order of any date that does not start with its year or name its month.
CLEAR_DATE = (
    r"(?i)\d{4}(?:[-/.] ?| )\d\d?(?:[-/.] ?\d| \d\d? |$)|\d{8}"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
)
EPOCH_SECONDS = (4e8, 4e9)  # From 1982 to 2096.
LONGEST = 80


def _numbers(records: Records, texts: pd.Series[str]) -> pd.Series[float]:
    """Return timestamps that are all numbers. Epoch times in different units become seconds."""
    either = texts.str.fullmatch(r"[1-9]\d{0,2},\d{3}")
    records.refuse(either & (not either.all()), "the timestamp's comma may or may not be decimal.")
    numbers = texts.str.replace(",", ".").astype(float)
    units = [u for u in (1, 1e3, 1e6, 1e9) if (numbers / u).between(*EPOCH_SECONDS).any()]
    for unit in units if len(units) > 1 else []:
        numbers = numbers.mask((numbers / unit).between(*EPOCH_SECONDS), numbers / unit)
    return numbers


def _year_first(text: str, first: str) -> str:
    """Rewrite a date such as 05/01/24, anywhere in `text`, given which part comes `first`."""
    if not (found := DAY_AND_MONTH.search(text)):
        return text
    day, separator, month, year = found.groups()
    if first == "year" and re.fullmatch(r"\d\d-\d\d-\d\d", found[0]):
        day, year = year, day
    elif first == "month" and separator != ".":
        day, month = month, day
    century = "" if len(year) == 4 else "20" if int(year) < 69 else "19"
    rest = f"{text[: found.start()]} {text[found.end() :].removeprefix('T')}".strip(" ,.")
    # pandas would swap an impossible month for the day without a word.
    return f"{century}{year}-{month:0>2}-{day:0>2} {rest}" if int(month) <= 12 else "?"


def _dates(texts: pd.Series[str]) -> pd.Series[pd.Timestamp]:
    clear = texts.where(texts.str.contains(CLEAR_DATE), "?")
    dates = pd.to_datetime(clear, format="mixed", utc=True, errors="coerce")
    return dates.where(dates.dt.year > 1000)  # With no year, a date is read as of the year 1.


def read_times(
    records: Records, texts: pd.Series[str], conversations: pd.Series[str]
) -> pd.Series[float]:
    """Return numbers that order each conversation, by record number. A blank text gives NaN.

    A date whose day and month could change places is read each way. The readings that fit every
    row must give one order.
    """
    given = texts[~texts.str.casefold().isin(ABSENT)].str[:LONGEST]
    advice = f"To keep the rows' order instead, give {option('columns', 'timestamp=')}."
    cut = given.str.fullmatch(SHORTENED)
    records.refuse(cut, "a spreadsheet has cut the timestamp's digits off: export it as text.")
    records.refuse(given.str.fullmatch(TIME_ALONE), f"the timestamp has no date. {advice}")
    plain = given.map(lambda text: re.sub(r"\D", "", text) if GROUPED.fullmatch(text) else text)
    numeric = plain.str.fullmatch(NUMBER)
    if numeric.all():
        return _numbers(records, plain).reindex(texts.index)
    dated = given.where(~numeric, "?").replace(ZONE_NAME, "", regex=True)
    firsts = ("day", "month", "year") if any(map(DAY_AND_MONTH.search, dated)) else ()
    readings = [_dates(dated.map(_year_first, first=first)) for first in firsts] or [_dates(dated)]
    whole = [dates for dates in readings if dates.notna().all()]
    if not whole:
        unread = min(readings, key=lambda dates: dates.isna().sum()).isna()
        records.refuse(
            unread,
            f"the timestamp {given[unread].iloc[0][:40]!r} is no date, or is not written like the "
            f"others. Write all as 2024-01-31 09:30, or all as numbers. {advice}",
        )
    order, *others = (dates.groupby(conversations).rank(method="first") for dates in whole)
    for moved in (other != order for other in others if not other.equals(order)):
        records.refuse(
            moved,
            f"the order depends on whether {given[moved].iloc[0]!r} starts with the day, the "
            f"month or the year. Write dates as 2024-01-31. {advice}",
        )
    return order.astype(float).reindex(texts.index)
