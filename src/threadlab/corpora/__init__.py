"""From pinned files to validated tables."""
