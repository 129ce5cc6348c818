"""From scores and verdicts to tables, figures and papers."""
