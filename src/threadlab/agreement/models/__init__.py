"""The agreement models. Each has an entry in `threadlab.agreement.entries`."""
