"""The three studies put together: their settings, and every model and corpus of a run."""
