"""Beyond the agreement study."""
