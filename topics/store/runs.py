"""The record of each run and each source."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa

from topics.config import Config
from topics.store.tables import rejects, runs, sources


@dataclass(frozen=True)
class Run:
    """`outcome` is running, done, partial, failed or interrupted."""

    id: int
    started_at: datetime
    ended_at: datetime | None
    outcome: str
    summary: str


@dataclass(frozen=True)
class SourceStatus:
    """`read`, `added` and `rejected` count the last reading, and `total` all that the source has ever added."""

    location: str
    format: str
    first_tried: datetime
    last_tried: datetime
    last_success: datetime | None
    last_new: datetime | None
    quiet_after_hours: float | None
    read: int
    added: int
    total: int
    rejected: int
    error: str | None
    stamps: dict[str, str]

    @property
    def state(self) -> str:
        """failing, quiet, rejects or ok."""
        silence = datetime.now(UTC) - (self.last_new or self.first_tried)
        if self.error:
            return "failing"
        if self.quiet_after_hours and silence > timedelta(hours=self.quiet_after_hours):
            return "quiet"
        return "rejects" if self.rejected else "ok"


def start(connection: sa.Connection, now: datetime) -> int:
    """Call it with the ingest lock held: any run that is still marked as running has died."""
    connection.execute(runs.update().where(runs.c.outcome == "running").values(outcome="interrupted"))
    started = runs.insert().values(started_at=now, outcome="running", summary="").returning(runs.c.id)
    return connection.execute(started).scalar_one()


def finish(connection: sa.Connection, run_id: int, outcome: str, summary: str) -> None:
    ended = {"ended_at": datetime.now(UTC), "outcome": outcome, "summary": summary}
    connection.execute(runs.update().where(runs.c.id == run_id).values(ended))


def recent(connection: sa.Connection, limit: int = 10) -> list[Run]:
    return [Run(*row) for row in connection.execute(runs.select().order_by(runs.c.id.desc()).limit(limit))]


def staleness(connection: sa.Connection, config: Config) -> str | None:
    """Why the stored days may be out of date: `never` ingested, the last run `failed`, or it is `overdue`."""
    ended = sa.select(runs.c.outcome, runs.c.started_at).where(runs.c.outcome != "running")
    last = connection.execute(ended.order_by(runs.c.id.desc()).limit(1)).first()
    if last is None:
        return "never"
    if last.outcome not in ("done", "partial"):
        return "failed"
    return "overdue" if datetime.now(UTC) - last.started_at > timedelta(hours=config.stale_after_hours) else None


def source_statuses(connection: sa.Connection) -> list[SourceStatus]:
    return [SourceStatus(*row) for row in connection.execute(sources.select().order_by(sources.c.location))]


def record_source(connection: sa.Connection, location: str, now: datetime, *, added: int, **values: Any) -> None:
    """`values` are the columns of `sources` that this reading settles."""
    values |= {"last_tried": now, "added": added} | ({"last_new": now} if added else {})
    update = sources.update().where(sources.c.location == location)
    if not connection.execute(update.values(total=sources.c.total + added, **values)).rowcount:
        blank = {"format": "", "read": 0, "rejected": 0, "stamps": {}, "first_tried": now, "total": added}
        connection.execute(sources.insert().values(blank | values | {"location": location}))


def record_rejects(
    connection: sa.Connection, location: str, now: datetime, found: Sequence[tuple[str, str, str]]
) -> None:
    """Keep each (place, cause, raw) once, however often its source is read."""
    if found:
        kept = sa.select(rejects.c.cause, rejects.c.raw).where(rejects.c.location == location)
        known = {tuple(row) for row in connection.execute(kept)}
        rows = [
            {"location": location, "at": now, "place": place, "cause": cause, "raw": raw}
            for place, cause, raw in found
            if (cause, raw) not in known
        ]
        if rows:
            connection.execute(rejects.insert(), rows)


def rejected(connection: sa.Connection, limit: int | None = None) -> list[dict[str, Any]]:
    """The kept rejects, newest first, each with location, at, place, cause and raw."""
    query = sa.select(*(column for column in rejects.c if column.name != "id")).order_by(rejects.c.id.desc())
    return [
        {str(name): value for name, value in row.items()} for row in connection.execute(query.limit(limit)).mappings()
    ]
