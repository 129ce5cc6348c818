"""From HTML to the paragraphs that a comment's author wrote, and those that it quotes."""

from html.parser import HTMLParser

from threadlab.text.markup.code import prose_in
from threadlab.text.markup.literals import reveal
from threadlab.text.markup.prose import is_prose
from threadlab.text.markup.tags import BLOCKS, CODE, QUOTING

# What Discourse and Gmail add to a comment: previews of links, captions and signatures.
ADDED_CLASSES = frozenset(
    "gmail_attr gmail_signature lightbox-wrapper moz-signature onebox".split()
)


class _Reader(HTMLParser):
    def __init__(self, code: list[str]) -> None:
        super().__init__()
        self.authored: list[str] = []
        self.quoted: list[str] = []
        self.code, self.held = code, list[str]()
        self.quote_depth = 0
        self.held_tag, self.held_depth = "", 0
        self.opens_aside = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes, alternative = (attributes.get("class") or "").split(), attributes.get("alt") or ""
        names_source = self.opens_aside and "title" in classes
        self.opens_aside = tag == "aside"
        self.code += filter(None, attributes.values())
        if self.held_depth:
            self.held_depth += tag == self.held_tag
        elif tag in CODE or names_source or (tag in BLOCKS and ADDED_CLASSES & set(classes)):
            self.held_tag, self.held_depth = tag, 1
        elif tag == "img" and ("emoji" in classes or is_prose(reveal(alternative))):
            self.handle_data(alternative)
        else:
            self._separate(tag)
            self.quote_depth += tag in QUOTING

    def handle_endtag(self, tag: str) -> None:
        if self.held_depth:
            self.held_depth -= tag == self.held_tag
            if not self.held_depth:
                self.release()
        elif tag != "br":
            self.quote_depth -= tag in QUOTING and self.quote_depth > 0
            self._separate(tag)

    def handle_data(self, data: str) -> None:
        (
            self.held if self.held_depth else self.quoted if self.quote_depth else self.authored
        ).append(data)

    def handle_comment(self, data: str) -> None:
        self.code.append(data)

    def release(self) -> None:
        """Pass on the prose in an element of code. One that has no end is all prose."""
        held, self.held = reveal("".join(self.held)), []
        is_open, self.held_depth = self.held_depth, 0
        if is_open:
            self.handle_data(f"\n\n{held}")
        elif self.held_tag not in CODE:
            self.code.append(held)
        elif prose := prose_in(held, self.code):
            self.handle_data("\n\n" + "\n".join(prose) + "\n\n")

    def _separate(self, tag: str) -> None:
        if tag == "q":
            self.quoted.append("\n\n")
        elif tag in BLOCKS or tag == "ref":
            self.handle_data("\n\n")
        elif tag in ("td", "th"):
            self.handle_data(" ")


def read_html(page: str, code: list[str]) -> tuple[str, str]:
    """Return the text outside quotations and the text inside them. The rest is added to `code`."""
    reader = _Reader(code)
    reader.feed(page)
    reader.close()
    reader.release()
    return "".join(reader.authored), "".join(reader.quoted)
