"""A user's own corpora and models in the workflow."""
