"""A small model-written corpus, in each real corpus's layout. Its numbers mean nothing."""
