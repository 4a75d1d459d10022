"""Pruning and backing up the store."""

import os
import shutil
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from topics.errors import NewstreeError
from topics.store import tables as t
from topics.store.database import Database


def count_before(connection: sa.Connection, day: str) -> tuple[int, int]:
    """The number of days before this one, and of their articles."""
    counts = sa.select(sa.func.count(t.articles.c.day.distinct()), sa.func.count()).where(t.articles.c.day < day)
    days, articles = connection.execute(counts).one()
    return days, articles


def prune(database: Database, before: str) -> None:
    """Delete the days before one, and the records of runs as old. Each day is one short transaction."""
    started_before = datetime.fromisoformat(before).replace(tzinfo=UTC)
    with database.read() as connection:
        days = list(connection.scalars(sa.select(t.spans.c.span).where(t.spans.c.span < before)))
    for day in days:
        with database.write() as connection:
            connection.execute(t.editions.delete().where(t.editions.c.span == day))
            for table in (t.builds, t.spans):
                connection.execute(table.delete().where(table.c.span == day))
            for table in (t.articles, t.profiles, t.story_days):
                connection.execute(table.delete().where(table.c.day == day))
    with database.write() as connection:
        for statement in (
            t.vectors.delete().where(t.vectors.c.day < before),
            t.article_keys.delete().where(~sa.exists().where(t.articles.c.uid == t.article_keys.c.uid)),
            t.story_aliases.delete().where(~sa.exists().where(t.story_days.c.story_id == t.story_aliases.c.story_id)),
            t.edits.delete().where(t.edits.c.last_day < before),
            t.runs.delete().where(t.runs.c.started_at < started_before),
            t.rejects.delete().where(t.rejects.c.at < started_before),
            t.sources.delete().where(t.sources.c.last_tried < started_before),
        ):
            connection.execute(statement)


def retire_sources(connection: sa.Connection, tried: datetime) -> None:
    """Stop waiting for the sources that a run of all those configured did not try. Forget any that brought nothing."""
    gone = (t.sources.c.last_tried != tried) & t.sources.c.quiet_after_hours.is_not(None)
    connection.execute(t.sources.delete().where(gone, t.sources.c.total == 0))
    connection.execute(t.sources.update().where(gone).values(quiet_after_hours=None))


def backup(database: Database, path: Path) -> None:
    """One consistent copy, taken while others read and write: a SQLite file, or an archive for pg_restore."""
    own_endings = ("", "-wal", "-shm", ".ingest.lock", ".delivery.lock")
    if database.is_sqlite and str(path.resolve()).removeprefix(str(database.path)) in own_endings:
        raise NewstreeError("a backup cannot replace the database's own files")
    if path.exists() and not path.is_file():
        raise NewstreeError(f"a backup goes to a file, and {path} is a pipe or a device")
    if not path.parent.is_dir():
        raise NewstreeError(f"there is no folder {path.parent}")
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "backup")
        draft.touch(0o600)  # it holds password hashes and embargoed text
        if database.is_sqlite:
            try:
                with database.engine.connect() as connection:
                    connection.exec_driver_sql("VACUUM INTO ?", (str(draft),))
            except sa.exc.DBAPIError as error:
                raise NewstreeError(f"the backup failed: {error.orig}") from error
        else:
            _dump(database.url, draft)
        draft.replace(path)


def _dump(url: sa.URL, path: Path) -> None:
    if not shutil.which("pg_dump"):
        raise NewstreeError("a PostgreSQL backup needs pg_dump: install PostgreSQL's client programs")
    address = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database, url.query)
    command = ["pg_dump", "--format=custom", "--no-password", f"--file={path}", address.render_as_string()]
    secret = {"PGPASSWORD": url.password} if url.password else {}  # not in the command, which every user can see
    done = subprocess.run(command, env=os.environ | secret, capture_output=True, text=True)
    if done.returncode:
        raise NewstreeError(f"the backup failed: {done.stderr.strip()}")
