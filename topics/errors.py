"""The errors that are shown to a user as a message, without a traceback."""


class NewstreeError(Exception):
    """Something that the user can mend; the message names the cause."""


class NotFoundError(NewstreeError):
    """The day, story or article that was asked for is not in the store."""


class StoreError(NewstreeError):
    """The database could not be reached, read or written."""
