"""What a request may reach, and who makes it."""

from flask import current_app, g

from topics.store.days import Days


def stored_days() -> Days:
    """The store's days, with its `database` and `config`."""
    return current_app.extensions["days"]


def editor_name() -> str:
    """Who is acting, for the record of changes."""
    return g.get("name", "")


def may_edit() -> bool:
    """Whether this request may change things, and see what is under embargo."""
    return g.get("role") == "editor"
