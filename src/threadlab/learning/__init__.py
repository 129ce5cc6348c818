"""What the models of all three studies share: training, thresholds, cross-fitting, stacking."""
