"""Stacking, the method of the models that go beyond the studies.

A block is a matrix of features with a row per item. A member is a ridge regression on one wide
block. The combiner is a linear layer over the members' scores and a few other features, and a stack
is some members with their combiner. A candidate is a stack with a named list of inputs in
`params.yaml`, and the model `improved` is the candidate that does best on the inner folds.
"""
