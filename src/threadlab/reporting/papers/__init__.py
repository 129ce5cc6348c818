"""A module and a Typst source per paper.

The module has `EXHIBITS`, functions from the results to a table or a figure; `facts`, the values
that the prose quotes beside scores and parameters; and `SOURCE`. Every paper has the tables
`main` and `improved` and the figure `comparison`, which the front page repeats.
"""
