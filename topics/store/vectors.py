"""Stored embeddings."""

from collections.abc import Mapping

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from topics.store.database import Database, batches
from topics.store.tables import vectors

_VECTORS = sa.select(vectors.c.key, vectors.c.vector)


def load(database: Database, keys: list[bytes]) -> dict[bytes, bytes]:
    with database.read() as connection:
        found = (connection.execute(_VECTORS.where(vectors.c.key.in_(some))) for some in batches(keys))
        return {key: vector for rows in found for key, vector in rows}


def of_day(connection: sa.Connection, day: str) -> dict[bytes, bytes]:
    return dict(connection.execute(_VECTORS.where(vectors.c.day == day)).all())


def save(database: Database, day: str, new: Mapping[bytes, bytes]) -> None:
    """`day` is the one that first needed them, and with which they are pruned."""
    if new:
        insert = (sqlite.insert(vectors) if database.is_sqlite else postgresql.insert(vectors)).on_conflict_do_nothing()
        with database.write() as connection:
            connection.execute(insert, [{"key": key, "day": day, "vector": vector} for key, vector in new.items()])
