"""Readers for the kinds of markup in comments, one module for each kind.

Each rewrites only what is unmistakably its own, into Markdown with HTML in it, and `quotations`
runs them in order. When in doubt, words are the author's own.
"""

from typing import Literal

Markup = Literal["unknown", "markdown", "github", "chat", "forum", "wiki", "mail"]
"""The conventions of the site that a comment is from. docs/text.md says what each implies."""
