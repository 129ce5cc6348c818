"""Reading the files in which users keep their conversations, into a table of comments.

A reader for each format (`delimited`, `documents`, `workbooks`, `frames`) yields rows of fields.
`fields` collects the ones that may be needed, `columns` decides which is which, and `records`
drives those steps. `comments` then orders and links the records.
"""
