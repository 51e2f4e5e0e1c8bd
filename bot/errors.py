"""Failures that a user can act on."""


class CommitcardError(Exception):
    """A failure that a user can act on. Its text is shown as it stands: what happened, then what to try."""


class StoreUnavailable(CommitcardError):
    """The store cannot do what was asked, for now. What it holds is whole."""


class DiskFull(StoreUnavailable):
    def __init__(self) -> None:
        super().__init__("The disk is full, so nothing can be saved; have an admin free some space, then try again.")
