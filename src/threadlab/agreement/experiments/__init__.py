"""The experiments of the agreement study that have a protocol of their own."""
