"""Text processing that the studies share."""
