"""From HTML to the paragraphs that a comment's author wrote, and those that it quotes."""

from html.parser import HTMLParser

from threadlab.text.markup.tags import BLOCKS, UNREAD

QUOTING = frozenset({"blockquote", "q"})
# What Discourse and Gmail add to a comment: previews of links, captions and signatures.
UNREAD_CLASSES = frozenset(
    "gmail_attr gmail_signature lightbox-wrapper moz-signature onebox".split()
)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.authored: list[str] = []
        self.quoted: list[str] = []
        self.quote_depth = 0
        self.unread_tag, self.unread_depth = "", 0
        self.opens_aside = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        classes = (attributes.get("class") or "").split()
        names_source = self.opens_aside and "title" in classes
        self.opens_aside = tag == "aside"
        if self.unread_depth:
            self.unread_depth += tag == self.unread_tag
        elif tag in UNREAD or names_source or (tag in BLOCKS and UNREAD_CLASSES & set(classes)):
            self.unread_tag, self.unread_depth = tag, 1
        elif tag == "img" and "emoji" in classes:
            self.handle_data(attributes.get("alt") or "")
        else:
            self._separate(tag)
            self.quote_depth += tag in QUOTING

    def handle_endtag(self, tag: str) -> None:
        if self.unread_depth:
            self.unread_depth -= tag == self.unread_tag
        elif tag != "br":
            self.quote_depth -= tag in QUOTING and self.quote_depth > 0
            self._separate(tag)

    def handle_data(self, data: str) -> None:
        if not self.unread_depth:
            (self.quoted if self.quote_depth else self.authored).append(data)

    def _separate(self, tag: str) -> None:
        if tag == "q":
            self.quoted.append("\n\n")
        elif tag in BLOCKS:
            self.handle_data("\n\n")
        elif tag in ("td", "th"):
            self.handle_data(" ")


def read_html(page: str) -> tuple[str, str]:
    """Return the text outside quotations and the text inside them, in paragraphs."""
    reader = _Reader()
    reader.feed(page)
    reader.close()
    return "".join(reader.authored), "".join(reader.quoted)
