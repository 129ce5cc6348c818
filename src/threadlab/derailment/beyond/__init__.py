"""Beyond the derailment study."""
