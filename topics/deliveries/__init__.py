"""Keeping each configured place up to date with the days that it is owed.

Nothing is queued but the fact that a place is owed a span. What it gets is read from the store at the moment of
sending, so a retry cannot carry an older state, or an article that has been withheld since.
"""

from topics.deliveries.owed import deliver, enrol
from topics.deliveries.sending import resume, send_due

__all__ = ["deliver", "enrol", "resume", "send_due"]
