"""What a request may reach, and who makes it."""

from datetime import datetime

from flask import current_app, g

from topics.build import LAST_24_HOURS
from topics.errors import NotFoundError
from topics.store.days import Days, Span
from topics.store.public import embargoed_spans


def stored_days() -> Days:
    """The store's days, with its `database` and `config`."""
    return current_app.extensions["days"]


def editor_name() -> str:
    """Who is acting, for the record of changes."""
    return g.get("name", "")


def may_edit() -> bool:
    """Whether this request may change things, and see what is under embargo."""
    return g.get("role") == "editor"


def listed_spans() -> list[Span]:
    """The spans with articles. Only an editor learns of a day on which all are under embargo."""
    days = stored_days()
    doubtful = set() if may_edit() else embargoed_spans(days)
    return [one for one in days.spans() if one.size and (one.span not in doubtful or days.open(one.span).shown.any())]


def opening_span() -> str:
    """The last 24 hours if they hold any news, or else the latest day."""
    spans = [span.span for span in listed_spans()]
    if not spans:
        raise NotFoundError("no day has any articles yet")
    today = datetime.now(stored_days().config.timezone).date().isoformat()
    return next((span for span in spans if span == LAST_24_HOURS or span <= today), spans[-1])
