"""Reading the files in which users keep their conversations, into a table of comments.

A reader for each format (`delimited`, `documents`, `workbooks`, `frames`) or known export
(`exports`) yields rows of fields. `fields` collects the ones that may be needed, `columns` decides
which is which, and `inputs` drives those steps. `comments` then orders and links the records.
"""
