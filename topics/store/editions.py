"""Published editions."""

from dataclasses import asdict, replace
from datetime import UTC, datetime

import sqlalchemy as sa

from topics.cut import Cut
from topics.day import Day, Edition
from topics.errors import NewstreeError
from topics.store.tables import builds, editions, edits


def publish(connection: sa.Connection, day: Day, cut: Cut, editor: str) -> Edition:
    """Fix this build, this cut and the changes so far as the day's edition."""
    if not connection.scalar(sa.select(builds.c.id).where(builds.c.id == day.build_id)):
        raise NewstreeError("newer articles have just arrived: look at the day again, then publish")
    if cut.topics is not None:  # a number of topics would move when an embargo ends
        cut = replace(cut, topics=None, height=day.cut(cut).height)
    last_edit = connection.scalar(sa.select(sa.func.max(edits.c.id))) or 0
    values = {"span": day.span, "build_id": day.build_id, "cut": asdict(cut), "last_edit": last_edit}
    added = editions.insert().values(**values, editor=editor, at=datetime.now(UTC)).returning(editions)
    return _edition(connection.execute(added).one())


def latest_edition(connection: sa.Connection, span: str) -> Edition | None:
    row = connection.execute(editions.select().where(editions.c.span == span).order_by(editions.c.id.desc())).first()
    return None if row is None else _edition(row)


def _edition(row: sa.Row) -> Edition:
    cut = Cut(**row.cut | {"branches": tuple(map(tuple, row.cut["branches"]))})
    return replace(Edition(**row._asdict()), cut=cut)
