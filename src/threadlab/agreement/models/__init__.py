"""The agreement models. Each has an entry in `threadlab.registry.agreement`."""
