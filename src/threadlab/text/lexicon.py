"""Word categories: a user's LIWC dictionary, or an open stand-in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

import yaml

from threadlab.errors import ThreadlabError
from threadlab.text.tokens import words

FUNCTION_WORDS = Path(__file__).parent / "function_words.yaml"


class Lexicon:
    """Categories and their entries. `happ*` matches any ending; an entry may be several words.

    As in LIWC, a word takes the categories of its own entry, or else of its longest stem.
    """

    def __init__(self, categories: Mapping[str, Iterable[str]]) -> None:
        self.categories = categories
        self._entries: dict[str, set[str]] = defaultdict(set)
        for category, entries in categories.items():
            for entry in entries:
                self._entries[entry.lower()].add(category)
        self._longest = max((len(entry.split()) for entry in self._entries), default=1)
        self._known: dict[str, list[str]] = {}

    def lookup(self, word: str) -> list[str]:
        if word not in self._known:
            stems = (f"{word[:end]}*" for end in range(len(word), word.rfind(" ") + 1, -1))
            entry = next((own for own in (word, *stems) if own in self._entries), None)
            self._known[word] = sorted(self._entries[entry]) if entry else []
        return self._known[word]

    def count(self, text: str) -> Counter[str]:
        """How many matches `text` has in each category."""
        own = words(text)
        own += [
            " ".join(own[start : start + size])
            for size in range(2, self._longest + 1)
            for start in range(len(own) - size + 1)
        ]
        return Counter(category for word in own for category in self.lookup(word))


def read_dic(path: Path) -> Lexicon:
    """A LIWC `.dic` file: numbered categories between two `%` lines, then entries with numbers.

    The conditional codes of LIWC 2007, such as `(02 134)125/464`, count as their default.
    """
    try:
        parts = re.split(r"^%\s*$", path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
    except UnicodeDecodeError as error:
        raise ThreadlabError(f"{path} is not UTF-8 text: save it again as UTF-8.") from error
    if len(parts) != 3:
        raise ThreadlabError(f"{path} is not a .dic file: it needs two lines that hold only %.")
    names = {
        int(n): name for n, name in re.findall(r"^\s*(\d+)[ \t]+(\S+)", parts[1], re.MULTILINE)
    }
    categories: dict[str, list[str]] = {name: [] for name in names.values()}
    for line in filter(str.strip, parts[2].splitlines()):
        plain = re.sub(r"(?:\([\d ]*\)|<[^>]*>)\d+(?:/(\d+))?", r" \1", line).strip()
        entry, numbers = re.split(r"(?=(?:\s+\d+)*$)", plain, maxsplit=1)
        for number in map(int, numbers.split()):
            if number not in names:
                raise ThreadlabError(f"{path}: {entry} names the undefined category {number}.")
            categories[names[number]].append(entry)
    return Lexicon(categories)


@cache
def function_words() -> dict[str, list[str]]:
    return {name: own.split() for name, own in yaml.safe_load(FUNCTION_WORDS.read_bytes()).items()}


@cache
def load_lexicon(dictionary: Path | None = None) -> Lexicon:
    """The user's dictionary; or our function words with Empath's topics and emotions."""
    if dictionary:
        return read_dic(dictionary)
    table = (files("empath") / "data/categories.tsv").read_text(encoding="utf-8")
    topics = {name: own for name, *own in (line.split("\t") for line in table.splitlines())}
    # A word's own entry hides any stem, so a topic word repeats what its stem would give it.
    grammar = {name: list(own) for name, own in function_words().items()}
    stems = Lexicon(function_words())
    for word in {word for own in topics.values() for word in own}:
        for name in stems.lookup(word):
            grammar[name].append(word)
    return Lexicon(topics | grammar)
