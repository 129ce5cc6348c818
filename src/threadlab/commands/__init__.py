"""What each command of `threadlab` does, once `threadlab.cli` has read its arguments."""
