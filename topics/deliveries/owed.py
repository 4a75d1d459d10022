"""Which spans each place is owed."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from topics.build import LAST_24_HOURS
from topics.config import Delivery
from topics.deliveries.place import places
from topics.errors import NotFoundError
from topics.store import deliveries
from topics.store.days import Days
from topics.store.editions import latest_edition
from topics.store.public import Standing, latest_public, standings


@dataclass(frozen=True)
class Owed:
    place: Delivery
    record: deliveries.Record
    standing: Standing
    paused_until: datetime | None

    @property
    def is_due(self) -> bool:
        return self.record.settled != self.standing.state

    @property
    def is_paused(self) -> bool:
        return bool(self.paused_until and self.paused_until > datetime.now(UTC))


def enrol(days: Days) -> None:
    """Note where each new place comes in. Called before anything is built or published, it lets `catch_up` find all
    that follows, whenever the process dies. A place that is served on ingest starts with the latest day."""
    with days.database.read() as connection:
        known = deliveries.known_places(connection)
    if not (new := {key: place for key, place in places(days.config).items() if key not in known}):
        return
    latest = None
    with suppress(NotFoundError):
        latest = latest_public(days)
    with days.database.write() as connection:
        for key, place in new.items():
            deliveries.add_place(connection, key)
            if latest and place.when == "ingest":
                deliveries.owe(connection, key, latest)


def deliver(days: Days, span: str, when: Literal["ingest", "publish"]) -> None:
    """Store that this span has been built or published, for `send_due` to send."""
    if not days.config.deliveries or span == LAST_24_HOURS:  # which would repeat the days' articles at every run
        return
    enrol(days)
    with days.database.write() as connection:
        published = when == "publish" and latest_edition(connection, span)
        for key, place in places(days.config).items():
            if published or place.when == "ingest":
                deliveries.owe(connection, key, span)


def catch_up(days: Days) -> None:
    """Store the deliveries for all that has been built or published since each place came in."""
    enrol(days)
    with days.database.write() as connection:
        known, spans = deliveries.known_places(connection), standings(connection)
        spans.pop(LAST_24_HOURS, None)
        deliveries.forget_pruned(connection)
        for key, place in places(days.config).items():
            stored = deliveries.records(connection, key)
            for span, standing in spans.items():
                built = place.when == "ingest" and standing.build_id > known[key].after_build
                if span not in stored and (built or (standing.edition_id or 0) > known[key].after_edition):
                    deliveries.owe(connection, key, span)


def owed(days: Days) -> list[Owed]:
    """Every stored delivery to a configured place, newest span first."""
    with days.database.read() as connection:
        known, spans = deliveries.known_places(connection), standings(connection)
        found = [
            Owed(place, record, spans[span], known[key].paused_until)
            for key, place in places(days.config).items()
            for span, record in deliveries.records(connection, key).items()
            if span in spans
        ]
    return sorted(found, key=lambda one: one.record.span, reverse=True)
