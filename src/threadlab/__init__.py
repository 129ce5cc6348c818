"""Replications of three studies of online argument."""
