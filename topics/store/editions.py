"""Published editions."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, replace
from datetime import UTC, datetime

import sqlalchemy as sa

from topics.cut import Cut
from topics.day import Day, Edition
from topics.errors import NewstreeError
from topics.store import stories
from topics.store.edits import hidden_uids
from topics.store.tables import builds, edition_stories, editions, edits


def publish(connection: sa.Connection, day: Day, cut: Cut, editor: str) -> Edition:
    """Fix this build, this cut and the changes so far as the day's edition."""
    if not connection.scalar(sa.select(builds.c.id).where(builds.c.id == day.build_id)):
        raise NewstreeError("newer articles have just arrived: look at the day again, then publish")
    if cut.topics is not None:  # a number of topics would move when an embargo ends
        cut = replace(cut, topics=None, height=day.cut(cut).height)
    last_edit = connection.scalar(sa.select(sa.func.max(edits.c.id))) or 0
    values = {"span": day.span, "build_id": day.build_id, "cut": asdict(cut), "last_edit": last_edit}
    added = editions.insert().values(**values, editor=editor, at=datetime.now(UTC)).returning(editions)
    edition = _edition(connection.execute(added).one())
    told = {
        "aliases": stories.aliases(connection, day.build.story),
        "earlier": stories.earlier(connection, edition.span),
    }
    connection.execute(edition_stories.insert().values(edition_id=edition.id, **told))
    return edition


def with_its_stories(connection: sa.Connection, day: Day, edition: Edition) -> Day:
    """An edition with the story ids and history that it went out with, less what is withheld or hidden now."""
    told = connection.execute(edition_stories.select().where(edition_stories.c.edition_id == edition.id)).first()
    if not told:
        return day
    day = replace(day, aliases=told.aliases)
    unseen = hidden_uids(connection) | day.withheld
    own = Counter(map(day.story_id, day.shown.nonzero()[0].tolist()))
    history = {
        story_id: sizes | {edition.span: own[story_id]}
        for story_id, days in told.earlier.items()
        if (sizes := _sizes(days, unseen))
    }
    return replace(day, history=history)


def _sizes(days: dict[str, list[str]], unseen: Collection[str]) -> dict[str, int]:
    return {day: size for day, uids in days.items() if (size := sum(uid not in unseen for uid in uids))}


def latest_edition(connection: sa.Connection, span: str) -> Edition | None:
    row = connection.execute(editions.select().where(editions.c.span == span).order_by(editions.c.id.desc())).first()
    return None if row is None else _edition(row)


def _edition(row: sa.Row) -> Edition:
    cut = Cut(**row.cut | {"branches": tuple(map(tuple, row.cut["branches"]))})
    return replace(Edition(**row._asdict()), cut=cut)
