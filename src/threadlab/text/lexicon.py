"""Word categories: a user's LIWC dictionary, or an open stand-in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import chain
from pathlib import Path

import yaml

from threadlab.errors import ThreadlabError
from threadlab.text.tokens import WORD, straighten

FUNCTION_WORDS = Path(__file__).parent / "function_words.yaml"
COMPOUND = re.compile(rf"{WORD.pattern}(?:[-/.&_]{WORD.pattern})*")
CONTEXT = re.compile(r"(?:\((?P<before>\w[^()]*)\) +)?(?P<word>.+?)(?: +\((?P<after>\w[^()]*)\))?")
CONDITIONAL_CODE = re.compile(r"(?<=[\s\d])(?:\([\d ]*\)|<[^<>]*>)\d+(?:/(\d+))?")


class Lexicon:
    """Categories and their entries, which are matched as LIWC matches them.

    `happ*` matches any ending, and a word takes the categories of its exact entry, or else of its
    longest stem. An entry may be several words, an emoticon, or a compound such as `open-minded`
    or `b/c`. `(i) enjoy` matches `enjoy` after `i`.
    """

    def __init__(self, categories: Mapping[str, Iterable[str]]) -> None:
        self.categories = categories
        self._entries: dict[str, set[str]] = defaultdict(set)
        # For an entry with words in brackets: the place in the phrase of the word that counts.
        self._counted: dict[str, int] = {}
        for category, entries in categories.items():
            for entry in entries:
                self._entries[self._phrase(entry)].add(category)
        self._most_words = max((len(entry.split()) for entry in self._entries), default=1)
        self._most_characters = max(map(len, self._entries), default=0)
        pieces = {piece.removesuffix("*") for entry in self._entries for piece in entry.split()}
        symbols = [piece for piece in pieces if piece and not COMPOUND.fullmatch(piece)]
        patterns = map(_symbol_pattern, sorted(symbols, key=len, reverse=True))
        self._token = re.compile("|".join([*patterns, COMPOUND.pattern]))
        self._sorted: dict[str | None, list[str]] = {
            entry: sorted(names) for entry, names in self._entries.items()
        }
        self._known: dict[str, str | None] = {}

    def _phrase(self, entry: str) -> str:
        entry = straighten(entry).lower()
        parts = CONTEXT.fullmatch(entry) if "(" in entry else None
        if not parts or not (parts["before"] or parts["after"]):
            return " ".join(entry.split())
        phrase = " ".join(filter(None, parts.groups()))
        self._counted[phrase] = len((parts["before"] or "").split())
        return phrase

    def _entry(self, word: str) -> str | None:
        if word not in self._known:
            ends = range(min(len(word), self._most_characters), word.rfind(" ") + 1, -1)
            forms = (word, *(f"{word[:end]}*" for end in ends))
            self._known[word] = next((form for form in forms if form in self._entries), None)
        return self._known[word]

    def lookup(self, word: str) -> list[str]:
        """Return the categories of a word or phrase in lower case."""
        return self._sorted.get(self._entry(word), [])

    def _tokens(self, text: str) -> Iterator[str]:
        """Yield words and symbols. A compound falls into its words unless an entry names it."""
        for token in self._token.findall(straighten(text).lower()):
            if token.isalnum() or ((entry := self._entry(token)) and not _is_word(entry)):
                yield token
            else:
                yield from WORD.findall(token)

    def count(self, text: str) -> Counter[str]:
        """Return how many matches `text` has in each category."""
        tokens = list(self._tokens(text))
        matches = [self.lookup(token) for token in tokens]
        for size in range(2, self._most_words + 1):
            for start in range(len(tokens) - size + 1):
                entry = self._entry(" ".join(tokens[start : start + size]))
                if entry in self._counted:
                    place = start + self._counted[entry]
                    matches[place] = sorted({*matches[place], *self._entries[entry]})
                elif entry:
                    matches.append(self._sorted[entry])
        return Counter(chain.from_iterable(matches))


def _is_word(entry: str) -> bool:
    return bool(WORD.fullmatch(entry.removesuffix("*")))


def _symbol_pattern(symbol: str) -> str:
    """Match `:d` but not in `note:do`, and `:/` but not in a link."""
    before = r"(?<!\w)" if symbol[0].isalnum() else ""
    after = r"(?!\w)" if symbol[-1].isalnum() else "(?!/)" if symbol[-1] == "/" else ""
    return before + re.escape(symbol) + after


def read_dic(path: Path) -> Lexicon:
    """Read a LIWC `.dic` file: numbered categories between two `%` lines, then numbered entries.

    The conditional codes of LIWC 2007, such as `(02 134)125/464`, count as their default. In an
    entry such as `(53) like`, the number stands for each whole word of that category.
    """
    try:
        parts = re.split(r"^%[ \t]*$", path.read_text(encoding="utf-8-sig"), flags=re.MULTILINE)
    except UnicodeDecodeError as error:
        raise ThreadlabError(f"{path} is not UTF-8 text: save it again as UTF-8.") from error
    if len(parts) != 3:
        raise ThreadlabError(f"{path} is not a .dic file: it needs two lines that hold only %.")
    names = _category_names(parts[1])
    categories: dict[str, list[str]] = {name: [] for name in names.values()}
    for line in filter(str.strip, parts[2].splitlines()):
        fields = CONDITIONAL_CODE.sub(r" \1", line).split()
        # Where a tab ends the entry, the entry itself may end in a number, as `catch 22` does.
        fewest = len(line.strip().partition("\t")[0].split()) if "\t" in line.strip() else 1
        numbers = []
        while len(fields) > fewest and fields[-1].isdecimal():
            numbers.append(int(fields.pop()))
        entry = " ".join(fields)
        for number in numbers:
            if number not in names:
                raise ThreadlabError(f"{path}: {entry} names the undefined category {number}.")
            categories[names[number]].append(entry)
    members = {str(number): categories[name] for number, name in names.items()}
    return Lexicon(
        {
            name: [phrase for entry in entries for phrase in _spelled_out(entry, members)]
            for name, entries in categories.items()
        }
    )


def _category_names(header: str) -> dict[int, str]:
    """A gloss in brackets, as in `posemo (Positive Emotions)`, stays only to tell names apart."""
    lines = re.findall(r"^[ \t]*+(\d+)[ \t]+(\S[^\t\n]*)", header, re.MULTILINE)
    full = {int(number): " ".join(name.split()) for number, name in lines}
    short = {number: name.partition(" (")[0] for number, name in full.items()}
    uses = Counter(short.values())
    return {number: name if uses[name] == 1 else full[number] for number, name in short.items()}


def _spelled_out(entry: str, members: Mapping[str, list[str]]) -> list[str]:
    context = re.match(r"\(0*(\d+)\) ", entry)
    if not context or context[1] not in members:
        return [entry]
    return [f"({word}) {entry[context.end() :]}" for word in members[context[1]] if _is_word(word)]


@cache
def function_words() -> dict[str, list[str]]:
    """Return our categories of function words, each with its entries."""
    listed = yaml.safe_load(FUNCTION_WORDS.read_bytes())
    return {name: entries.split() for name, entries in listed.items()}


@cache
def load_lexicon(dictionary: Path | None = None) -> Lexicon:
    """Return the user's LIWC `dictionary`, or else our function words with Empath's categories."""
    if dictionary:
        return read_dic(dictionary)
    table = (files("empath") / "data/categories.tsv").read_text(encoding="utf-8")
    topics = {name: words for name, *words in (line.split("\t") for line in table.splitlines())}
    # A word's exact entry hides any stem, so a topic word repeats what its stem would give it.
    grammar = {name: list(entries) for name, entries in function_words().items()}
    stems = Lexicon(function_words())
    for word in {word for words in topics.values() for word in words}:
        for name in stems.lookup(word):
            grammar[name].append(word)
    return Lexicon(topics | grammar)
