"""Getting the pinned files of a corpus, from a DVC remote or from where they were published."""
