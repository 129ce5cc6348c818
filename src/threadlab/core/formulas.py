"""Keeping text from running as a formula in a spreadsheet."""

import re

# A spreadsheet may skip spaces and invisible characters, and may accept the full-width signs.
FORMULA = re.compile(r"[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-=+@－＝＋＠]")
NEGATIVE_NUMBER = re.compile(r"-[0-9]+")
# Spreadsheets end a row at a bare carriage return, and some end a cell at a semicolon or a tab.
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def defused(text: str) -> str:
    """Return `text`, behind an apostrophe if it starts like a formula and is no whole number."""
    return f"'{text}" if FORMULA.match(text) and not NEGATIVE_NUMBER.fullmatch(text) else text


def csv_cell(text: str) -> str:
    """Return `text` as one CSV cell, defused, and quoted so that no part starts another cell."""
    text = defused(text)
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
