"""How large an input may be. Within these limits a command needs less than 4 GiB of memory."""

COMMENTS = 1_000_000
CHARACTERS = 200_000_000  # In all the columns that are kept while a file is read.
COMMENT_CHARACTERS = 200_000  # Five times what Reddit allows in a post.
PIECE_CHARACTERS = 100_000_000  # In what is parsed at once: a line, a JSON document, a workbook.

# A model takes a conversation whole, and the page of `analyze` takes the whole input.
THREAD_COMMENTS = 100_000
THREAD_CHARACTERS = 25_000_000
THREAD_SENTENCES = 100_000  # Only for summaries, which need a vector for each sentence.
