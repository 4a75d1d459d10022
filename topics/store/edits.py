"""The append-only log of editors' changes."""

from dataclasses import asdict, fields, replace
from datetime import datetime

import sqlalchemy as sa

from topics.day import Day
from topics.edits import Edit, in_force
from topics.errors import NewstreeError, NotFoundError
from topics.store.database import batches
from topics.store.tables import articles, edits, runs, spans

MAX_LABEL = 300
_EDITS = sa.select(*(edits.c[field.name] for field in fields(Edit))).order_by(edits.c.id)


def append(connection: sa.Connection, edit: Edit) -> Edit:
    """Check a change and add it to the log. A rename to the empty label brings the automatic one back."""
    if edit.action == "undo":
        undone = sa.select(edits.c.first_day, edits.c.last_day).where(edits.c.id == edit.undoes)
        days = set(connection.execute(undone).first() or ())
    else:
        days = set()
        for uids in batches(edit.uids + edit.to):
            days.update(connection.scalars(sa.select(articles.c.day).where(articles.c.uid.in_(uids)).distinct()))
    if not days:
        raise NotFoundError("there is no such change to undo" if edit.action == "undo" else "there is no such article")
    if edit.action == "move" and not edit.to:
        raise NewstreeError("a move needs a topic to move to")
    if edit.label and (len(edit.label) > MAX_LABEL or "\0" in edit.label):
        raise NewstreeError(f"a label is plain text of at most {MAX_LABEL} characters")
    values = {name: value for name, value in asdict(edit).items() if name != "id"}
    added = edits.insert().values(**values, first_day=min(days), last_day=max(days)).returning(edits.c.id)
    return replace(edit, id=connection.execute(added).scalar_one())


def seen_until(connection: sa.Connection, day: Day) -> datetime | None:
    """The time of the day's build, if an ingest is at work or has stored articles that the build lacks."""
    run = connection.execute(sa.select(runs.c.started_at, runs.c.ended_at).order_by(runs.c.id.desc()).limit(1)).first()
    at_work = run and not run.ended_at and day.built_at and run.started_at > day.built_at
    behind = connection.scalar(sa.select(spans.c.changed).where(spans.c.span == day.span))
    return day.built_at if at_work or behind else None


def log(connection: sa.Connection, first_day: str, last_day: str) -> list[Edit]:
    """Every change that touches these days, oldest first, undone ones and undos included."""
    rows = connection.execute(_EDITS.where(edits.c.last_day >= first_day, edits.c.first_day <= last_day))
    return [Edit(**row._asdict()) for row in rows]


def standing(connection: sa.Connection, *actions: str, before: str = "9999") -> list[Edit]:
    """The changes of these kinds that are in force, on any day or on those before one."""
    rows = connection.execute(_EDITS.where(edits.c.action.in_([*actions, "undo"]), edits.c.first_day < before))
    return in_force([Edit(**row._asdict()) for row in rows])


def hidden_uids(connection: sa.Connection) -> set[str]:
    return {uid for edit in standing(connection, "hide") for uid in edit.uids}
