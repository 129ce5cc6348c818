"""The summarizers. Each has an entry in `threadlab.summarization.entries`."""
