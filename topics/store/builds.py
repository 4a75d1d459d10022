"""Which spans need building, and the swap of one build for the next."""

from collections.abc import Iterable
from datetime import UTC, datetime

import sqlalchemy as sa

from topics.build import FORMAT, Build, Geometry, pack
from topics.store.tables import builds, editions, spans


def mark_changed(connection: sa.Connection, changed: Iterable[str]) -> None:
    for span in changed:
        if not connection.execute(spans.update().where(spans.c.span == span).values(changed=True)).rowcount:
            connection.execute(spans.insert().values(span=span, changed=True))


def changed_spans(connection: sa.Connection) -> list[str]:
    """Oldest first, and the last 24 hours after the days."""
    return sorted(connection.scalars(sa.select(spans.c.span).where(spans.c.changed)))


def all_spans(connection: sa.Connection) -> list[str]:
    return sorted(connection.scalars(sa.select(spans.c.span)))


def swap(connection: sa.Connection, span: str, days: tuple[str, str], build: Build, geometry: Geometry) -> None:
    added = builds.insert().values(
        span=span,
        first_day=days[0],
        last_day=days[1],
        built_at=datetime.now(UTC),
        size=len(build),
        format=FORMAT,
        tree=pack(build),
        geometry=pack(geometry),
    )
    build_id = connection.execute(added.returning(builds.c.id)).scalar_one()
    connection.execute(spans.update().where(spans.c.span == span).values(build_id=build_id, changed=False))
    published = sa.select(editions.c.build_id)
    connection.execute(
        builds.delete().where(builds.c.span == span, builds.c.id < build_id, builds.c.id.not_in(published))
    )


def keep(connection: sa.Connection, span: str) -> None:
    """Leave a span with no articles as it is: its last build then shows none, and an export says so."""
    connection.execute(spans.update().where(spans.c.span == span).values(changed=False))
