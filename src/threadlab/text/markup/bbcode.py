"""The square-bracket tags of phpBB, vBulletin, XenForo and Discourse."""

import re

from threadlab.text.markup.tags import paired_tags

BLOCKS = {"quote": "blockquote"} | dict.fromkeys(["code", "php", "html"], "pre")
MEDIA = frozenset({"attach", "attachment", "img", "media", "video", "youtube"})
BREAKING = frozenset({"*", "center", "details", "indent", "left", "list", "right", "table", "tr"})
STYLING = frozenset(
    "b color email font highlight i s size spoiler strike sub sup td u url user".split()
)
TAG = re.compile(
    r"\[(?P<end>/?)(?P<name>[a-z]++|\*)"
    r"""(?P<value>(?:=| \w++=)(?:"[^"\n]{0,200}+"|[^\]\[\n])*+|(?::\w++)++)?\]""",
    re.IGNORECASE,
)


def from_bbcode(text: str) -> str:
    """Return `text` with its forum tags as HTML. An opening tag that nothing closes, such as the
    `[i]` of `a[i]`, is text unless it has a value.
    """
    if "[/" not in text:
        return text
    paired = paired_tags(TAG.finditer(text))
    return TAG.sub(lambda tag: _as_html(tag, tag.start() in paired), text)


def _as_html(tag: re.Match[str], paired: bool) -> str:
    name = tag["name"].lower()
    if paired and name in BLOCKS:
        return f"\n\n<{tag['end']}{BLOCKS[name]}>\n\n"
    if paired and name in MEDIA:
        return f"<{tag['end']}object>"
    if paired or tag["end"] or tag["value"] or name == "*":
        if name in BREAKING or name in BLOCKS:
            return "\n\n"
        if name in STYLING or name in MEDIA:
            return " " if name == "td" else ""
    return tag[0]
