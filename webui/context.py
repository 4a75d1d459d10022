"""What a request may reach."""

from flask import current_app

from topics.store.days import Days


def stored_days() -> Days:
    """The store's days, with its `database` and `config`."""
    return current_app.extensions["days"]
