"""Failures that a user can act on."""


class CommitcardError(Exception):
    """Its text is shown as it stands: what happened, then what to try."""
