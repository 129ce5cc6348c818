"""The experiments of the summarization study, other than its main comparison."""
