"""Beyond the summarization study."""
