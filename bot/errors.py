"""Failures that a user can act on."""


class CommitcardError(Exception):
    """A failure that a user can act on. Its text is shown as it stands: what happened, then what to try."""
