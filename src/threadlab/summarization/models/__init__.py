"""The summarizers. Each has an entry in `threadlab.registry.summarization`."""
