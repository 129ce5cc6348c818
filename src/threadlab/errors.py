"""The error that is meant for the user."""


class ThreadlabError(Exception):
    """A problem that the user can put right. Its message is shown without a traceback."""
