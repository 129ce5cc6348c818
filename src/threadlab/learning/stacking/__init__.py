"""The models that go beyond the studies: linear members, and a combiner of their scores."""
