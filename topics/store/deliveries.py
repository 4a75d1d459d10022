"""The record of what each place is owed, what it has been given, and how the last try went."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from topics.store.database import batches
from topics.store.public import withholding
from topics.store.tables import articles, builds, delivered, deliveries, drafts, editions, places, spans


@dataclass(frozen=True)
class Record:
    """`settled` is the span's state when the place was last known to be up to date.

    `digest` names the content of the latest message, `key` is its idempotency key and `changed_at` its time. `sent_at`
    is None until that message has arrived. `notes` are the ids of WordPress posts that only an editor can mend.
    """

    id: int
    place: str
    span: str
    settled: str | None
    digest: str | None
    key: str | None
    changed_at: datetime | None
    tries: int
    tried_at: datetime | None
    sent_at: datetime | None
    error: str | None
    notes: list[int]


def known_places(connection: sa.Connection) -> dict[str, sa.Row]:
    return {row.id: row for row in connection.execute(places.select())}


def add_place(connection: sa.Connection, place: str) -> None:
    build, edition = (connection.scalar(sa.select(sa.func.max(table.c.id))) or 0 for table in (builds, editions))
    connection.execute(_add_once(connection, places).values(id=place, after_build=build, after_edition=edition))


def pause(connection: sa.Connection, place: str, until: datetime | None) -> None:
    connection.execute(places.update().where(places.c.id == place).values(paused_until=until))


def owe(connection: sa.Connection, place: str, span: str) -> None:
    connection.execute(_add_once(connection, deliveries).values(place=place, span=span, tries=0, notes=[]))


def forget_pruned(connection: sa.Connection) -> None:
    for table in (deliveries, drafts):
        connection.execute(table.delete().where(table.c.span.not_in(sa.select(spans.c.span))))


def records(connection: sa.Connection, place: str) -> dict[str, Record]:
    rows = connection.execute(deliveries.select().where(deliveries.c.place == place))
    return {row.span: Record(*row) for row in rows}


def update(connection: sa.Connection, record: Record, **values: Any) -> Record:
    changed = deliveries.update().where(deliveries.c.id == record.id).values(values).returning(deliveries)
    return Record(**connection.execute(changed).one()._asdict())


def note_given(connection: sa.Connection, record: Record, uids: list[str]) -> None:
    for some in batches(uids):
        stored = sa.select(articles.c.uid, sa.literal(record.id)).where(articles.c.uid.in_(some))
        connection.execute(_add_once(connection, delivered).from_select(["uid", "delivery_id"], stored))


def taken_back(connection: sa.Connection, record: Record, unseen: Collection[str]) -> list[dict[str, str]]:
    """Those of the `unseen` articles that this delivery once carried, each with the reason."""
    held = withholding()
    reason = sa.case((held["withdrawn"], "withdrawn"), (held["embargoed"], "embargoed"), else_="hidden")
    query = sa.select(sa.func.coalesce(articles.c.id, articles.c.uid), articles.c.uid, articles.c.source, reason)
    query = query.join_from(delivered, articles).where(delivered.c.delivery_id == record.id)
    rows = [row for some in batches(list(unseen)) for row in connection.execute(query.where(delivered.c.uid.in_(some)))]
    return [dict(zip(("id", "uid", "source", "reason"), row, strict=True)) for row in sorted(rows)]


def _add_once(connection: sa.Connection, table: sa.Table) -> sa.Insert:
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table).on_conflict_do_nothing()
    return postgresql.insert(table).on_conflict_do_nothing()
