"""The agreement models that go beyond the study: the candidates for `improved`."""
