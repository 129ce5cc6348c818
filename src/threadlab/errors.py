"""The error that is meant for the user."""


class ThreadlabError(Exception):
    """A fault that the user can mend. Its message is shown without a traceback."""
