"""Reading the files in which users keep their conversations, into a table of comments."""
