"""The forecasters that go beyond the study: the candidates for `improved`."""
