"""How the workflow is started and how its jobs run."""
