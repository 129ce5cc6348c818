"""Readers for the kinds of markup in comments, one module for each kind.

A comment does not say which kind it uses, and many mix several. So each module rewrites only what
is unmistakably its own, into Markdown with HTML in it, and `quotations` runs them in order.
"""
