"""The readers: a module for each layout of files, which a corpus's entry names.

A reader has a function `read(path) -> Tables`, and `SCHEMAS`, the schema of each table that it
returns beside `utterances`. It leaves out whatever would give a label away.
"""
