"""Stored story profiles. A day is matched against a bounded number of them, however long the archive."""

from collections.abc import Collection
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import sqlalchemy as sa

from topics.build import pack, unpack
from topics.profiles import Profiles
from topics.store import stories
from topics.store.tables import profiles

LEADING = 150
LEADING_DAYS = 30
OTHER_DAYS = 3
MOST_OTHERS = 10_000


def save(connection: sa.Connection, day: str, space: str, found: Profiles, running: Collection[str]) -> None:
    """The largest and the running stories are remembered for a month, and the others for a few days."""
    order = np.argsort(-(found.size + [story_id in running for story_id in found.story.tolist()]), kind="stable")
    connection.execute(profiles.delete().where(profiles.c.day == day))
    for leading, rows in ((True, order[:LEADING]), (False, order[LEADING:][:MOST_OTHERS])):
        if len(rows):
            values = {"day": day, "leading": leading, "space": space, "profiles": pack(found[rows])}
            connection.execute(profiles.insert().values(values))


def around(connection: sa.Connection, day: str, space: str) -> Profiles | None:
    """The profiles of the days before and after, if they lie in the same vector space."""

    def within(days: int) -> sa.ColumnElement[bool]:
        first, last = ((date.fromisoformat(day) + timedelta(n)).isoformat() for n in (-days, days))
        return profiles.c.day.between(first, last)

    query = sa.select(profiles.c.profiles).where(profiles.c.day != day, profiles.c.space == space, within(LEADING_DAYS))
    query = query.where(profiles.c.leading | within(OTHER_DAYS)).order_by(profiles.c.day, profiles.c.leading)
    if not (parts := [Profiles(**unpack(packed)) for packed in connection.scalars(query)]):
        return None
    past = Profiles.joined(parts)
    ids = past.story.tolist()
    aliases = stories.aliases(connection, ids)
    return replace(past, story=np.array([aliases.get(story_id, story_id) for story_id in ids]))
