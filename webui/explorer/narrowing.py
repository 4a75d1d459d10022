"""Search and filters. They choose which topics to list and light, and never change what a topic is."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np

from topics.build import LAST_24_HOURS
from topics.day import Day
from topics.search import matching
from webui.explorer.address import Address

FACETS = ("source", "section", "language")


@dataclass(frozen=True)
class Narrowing:
    query: str = ""
    source: str = ""
    section: str = ""
    language: str = ""
    since: time | None = None
    until: time | None = None

    @classmethod
    def of(cls, address: Address) -> "Narrowing":
        since, until = (address.read(key, time.fromisoformat) for key in ("since", "until"))
        return cls(address["q"].strip(), address["source"], address["section"], address["language"], since, until)

    def __bool__(self) -> bool:
        return self != Narrowing()


@lru_cache(maxsize=16)
def matching_rows(day: Day, narrowing: Narrowing, zone: ZoneInfo) -> np.ndarray:
    mask = matching(day, narrowing.query)
    for facet in FACETS:
        if wanted := getattr(narrowing, facet).casefold():
            mask &= np.array([(value or "").casefold() == wanted for value in getattr(day.build, facet)], bool)
    start = start_of(day, zone)
    if narrowing.since is not None:
        start = _next(start, narrowing.since)
        mask &= day.build.published >= start.timestamp()
    if narrowing.until is not None:
        mask &= day.build.published < _next(start + timedelta(seconds=1), narrowing.until).timestamp()
    return mask


def start_of(day: Day, zone: ZoneInfo) -> datetime:
    if day.span == LAST_24_HOURS and day.built_at:
        return (day.built_at - timedelta(days=1)).astimezone(zone)
    return datetime.combine(date.fromisoformat(day.first_day or ""), time(), zone)


def _next(start: datetime, clock: time) -> datetime:
    """When the clock first shows this time, since the last 24 hours run over midnight."""
    moment = datetime.combine(start.date(), clock, start.tzinfo)
    return moment if moment >= start else moment + timedelta(days=1)


@lru_cache(maxsize=4)
def facets(day: Day) -> dict[str, list[tuple[str, int]]]:
    """The values to filter by, in alphabetical order, each with its number of articles."""
    rows = np.flatnonzero(day.shown).tolist()
    found = {}
    for facet in FACETS:
        values = getattr(day.build, facet)
        counts = Counter(values[row] for row in rows if values[row])
        found[facet] = sorted(counts.items(), key=lambda pair: pair[0].casefold())
    return found
