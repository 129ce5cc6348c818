"""The forecasters. Each has an entry in `threadlab.registry.derailment`."""
