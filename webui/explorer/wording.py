"""Template filters: dates in the newsroom's time and the reader's language, and search words marked."""

import re
from collections.abc import Callable
from datetime import MAXYEAR, date, datetime
from typing import Any

from markupsafe import Markup, escape

from topics.build import LAST_24_HOURS
from webui.context import stored_days
from webui.language import translate


def long_day(span: str) -> str:
    return _day(span, "{weekday} {day} {month} {year}")


def short_day(span: str) -> str:
    return _day(span, "{day} {mon}")


def _day(span: str, form: str) -> str:
    if span == LAST_24_HOURS:
        return translate("The last 24 hours")
    day = date.fromisoformat(span)
    numbers = {"day": str(day.day), "m": str(day.month), "year": str(day.year)}
    return translate(form, weekday=translate(f"{day:%A}"), month=f"{day:%B}", mon=f"{day:%b}", **numbers)


def clock(moment: datetime | None, span: str = "") -> str:
    """The time, with its date unless that is the day in view."""
    if moment is None:
        return translate("undated")
    local = moment.astimezone(stored_days().config.timezone)
    day = local.date().isoformat()
    return f"{local:%H:%M}" if span in (day, LAST_24_HOURS) else f"{short_day(day)} {local:%H:%M}"


def embargo(end: datetime) -> str:
    """An embargo with no end is stored as one that ends in the last year there is."""
    if end.year == MAXYEAR:
        return translate("Embargoed until further notice")
    year = end.astimezone(zone := stored_days().config.timezone).year
    return translate("Embargoed until {time}", time=clock(end) + (f" ({year})" * (year != datetime.now(zone).year)))


def marked(text: str, query: str) -> Markup:
    words = sorted(re.findall(r"\w+", query), key=len, reverse=True)
    if not words:
        return escape(text)
    starts = "|".join(
        rf"(?<![a-z]){word}" + "(?![a-z])" * (len(word) <= 3) if word.isascii() else word for word in words
    )
    pieces = re.split(f"({starts})", text, flags=re.IGNORECASE)
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if at % 2 else piece for at, piece in enumerate(pieces)
    )


FILTERS: dict[str, Callable[..., Any]] = {
    "long_day": long_day,
    "short_day": short_day,
    "time_of_day": clock,
    "embargo": embargo,
    "marked": marked,
}
