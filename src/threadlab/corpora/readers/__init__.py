"""One module per corpus, named after it.

A reader has `read(path) -> Tables` and `SCHEMAS`, the schema of each table that it yields beside
`utterances`. It leaves out whatever would give a label away.
"""
