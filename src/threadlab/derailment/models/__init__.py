"""The forecasters. Each has an entry in `threadlab.derailment.entries`."""
