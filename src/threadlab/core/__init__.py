"""Files, digests, progress and other basics. They import nothing else of threadlab but errors."""
