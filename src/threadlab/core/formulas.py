"""Keeping text from running as a formula in a spreadsheet."""

import re

# A spreadsheet may skip spaces and invisible characters, and may accept the full-width signs.
FORMULA = re.compile(r"[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-=+@－＝＋＠]")
# With another separator than ours, a spreadsheet does not see our quotation marks, and starts a
# cell after each of its own separators and line ends.
INNER_FORMULA = re.compile(r'([;\t\r\n][\s\x00-\x1f\u200b-\u200f\u2060\ufeff"]*+)([-=+@－＝＋＠])')
NEGATIVE_NUMBER = re.compile(r"-[0-9]+")
# Spreadsheets end a row at a bare carriage return, and some end a cell at a semicolon or a tab.
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def defused(text: str) -> str:
    """Return `text`, behind an apostrophe if it starts like a formula and is no whole number."""
    return f"'{text}" if FORMULA.match(text) and not NEGATIVE_NUMBER.fullmatch(text) else text


def csv_cell(text: str) -> str:
    """Return `text` as one CSV cell, defused, and quoted so that no part starts another cell."""
    text = defused(text)
    if NEEDS_QUOTES.search(text):
        text = INNER_FORMULA.sub(r"\1'\2", text)
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
