"""Reading stored days: the build, with the changes, embargoes and story history that hold at this moment."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from typing import Any, TypeVar

import sqlalchemy as sa

from topics.build import FORMAT, LAST_24_HOURS, Build, Geometry, unpack
from topics.config import Config
from topics.day import Day
from topics.edits import in_force
from topics.errors import NewstreeError, NotFoundError
from topics.store import edits as edit_log
from topics.store import stories
from topics.store.database import Database, batches
from topics.store.editions import latest_edition, with_its_stories
from topics.store.tables import articles, builds, editions, edits, spans

CACHED = 16
T = TypeVar("T")


@dataclass(frozen=True)
class Span:
    """A day or the last 24 hours. `size` counts the articles in its build, withheld ones too."""

    span: str
    size: int
    built_at: datetime
    published_at: datetime | None


class Days:
    """Safe to share between threads. It keeps the days last read, and reads one again when anything has changed."""

    def __init__(self, database: Database, config: Config) -> None:
        self.database, self.config = database, config
        self._cache: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.RLock()

    def spans(self) -> list[Span]:
        """Newest first, led by the last 24 hours while that build is less than a day old."""
        published = sa.select(sa.func.max(editions.c.at)).where(editions.c.span == spans.c.span).scalar_subquery()
        query = sa.select(spans.c.span, builds.c.size, builds.c.built_at, published)
        with self.database.read() as connection:
            rows = connection.execute(query.join_from(spans, builds, builds.c.id == spans.c.build_id))
            found = sorted((Span(*row) for row in rows), key=lambda span: span.span, reverse=True)
        fresh = datetime.now(UTC) - timedelta(days=1)
        return [span for span in found if span.span != LAST_24_HOURS or span.built_at > fresh]

    def latest(self) -> str:
        """The newest day that is not in the future."""
        today = datetime.now(self.config.timezone).date().isoformat()
        days = [span.span for span in self.spans() if span.span != LAST_24_HOURS]
        if past := [day for day in days if day <= today]:
            return past[0]
        raise NotFoundError(
            f"every stored day is in the future, from {days[-1]} on: name the one you want"
            if days
            else "no day has been ingested yet: run `newstree ingest` first"
        )

    def open(self, span: str, *, published: bool = False, editor: bool = False) -> Day:
        """A day as it stands, or if `published` as its latest edition where it has one.

        Only an `editor` sees articles under embargo. Nobody sees withdrawn or hidden ones.
        """
        _check_span(span)
        with self.database.read() as connection:
            edition = latest_edition(connection, span) if published else None
            current = sa.select(spans.c.build_id).where(spans.c.span == span)
            build_id = edition.build_id if edition else connection.scalar(current)
            if build_id is None:
                raise NotFoundError(f"there are no articles for {span}{self._hint(connection)}")
            about = sa.select(builds.c.first_day, builds.c.last_day, builds.c.built_at).where(builds.c.id == build_id)
            first_day, last_day, built_at = connection.execute(about).one()
            running = sa.select(articles.c.uid, articles.c.embargo_until)
            embargoed = dict(connection.execute(running.where(articles.c.embargo_until > datetime.now(UTC))).all())
            gone = articles.c.withdrawn_at > datetime.fromtimestamp(0, UTC)
            withdrawn = frozenset(connection.scalars(sa.select(articles.c.uid).where(gone)))
            newest = [connection.scalar(sa.select(sa.func.max(table.c.id))) for table in (builds, edits)]
            oldest = connection.execute(sa.select(sa.func.min(spans.c.span))).scalar_one()

            def read() -> Day:
                log = edit_log.log(connection, first_day, last_day)
                changes = in_force(log)
                if edition:
                    then = in_force([edit for edit in log if edit.id <= edition.last_edit])
                    ids = {edit.id for edit in then}
                    changes = then + [edit for edit in changes if edit.action == "hide" and edit.id not in ids]
                withheld = withdrawn if editor else withdrawn.union(embargoed)
                build = self._cached(build_id, lambda: Build(**_unpacked(connection, build_id, builds.c.tree)))
                if first_day < oldest:  # the last 24 hours may outlast a pruned day, with its withdrawals and hides
                    withheld |= _pruned(connection, build)
                day = Day(
                    build=build,
                    geometry=lambda: self._geometry(build_id),
                    span=span,
                    first_day=first_day,
                    build_id=build_id,
                    built_at=built_at,
                    language=self.config.language,
                    edits=changes,
                    withheld=withheld,
                    embargoed=embargoed,
                    edition=edition,
                )
                if edition:
                    return with_its_stories(connection, day, edition)
                history = stories.history(connection, first_day, last_day, withheld)
                # Only a new build merges stories, so an editor's change need not look them all up again.
                aliases = self._cached((build_id, newest[0], oldest), lambda: stories.aliases(connection, build.story))
                return replace(day, history=history, aliases=aliases)

            state = (*newest, oldest, edition and edition.id, frozenset(embargoed.items()), withdrawn)
            return self._cached((span, build_id, editor and bool(embargoed), state), read)

    def _geometry(self, build_id: int) -> Geometry:
        with self.database.read() as connection:
            key = (build_id, "geometry")
            return self._cached(key, lambda: Geometry(**_unpacked(connection, build_id, builds.c.geometry)))

    def _cached(self, key: Hashable, read: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._cache:
                self._cache[key] = read()
            self._cache.move_to_end(key)
            while len(self._cache) > CACHED:
                self._cache.popitem(last=False)
            return self._cache[key]

    def _hint(self, connection: sa.Connection) -> str:
        days = sa.select(sa.func.min(spans.c.span), sa.func.max(spans.c.span))
        first, last = connection.execute(days.where(spans.c.span != LAST_24_HOURS, spans.c.build_id > 0)).one()
        return f"; the stored days run from {first} to {last}" if first else ": run `newstree ingest` first"


def _pruned(connection: sa.Connection, build: Build) -> set[str]:
    stored = (
        connection.scalars(sa.select(articles.c.uid).where(articles.c.uid.in_(some))) for some in batches(build.uid)
    )
    return set(build.uid).difference(*stored)


def _check_span(span: str) -> None:
    try:
        if span != LAST_24_HOURS and date.fromisoformat(span).isoformat() != span:
            raise ValueError
    except ValueError:
        raise NotFoundError(f"{span!r} is no day: write it as YYYY-MM-DD, or {LAST_24_HOURS}") from None


def _unpacked(connection: sa.Connection, build_id: int, column: sa.Column) -> dict[str, Any]:
    row = connection.execute(sa.select(builds.c.format, column).where(builds.c.id == build_id)).one_or_none()
    if row is None:
        raise NotFoundError("this day has just been rebuilt: load it again")
    if row[0] > FORMAT:
        raise NewstreeError(f"this day was built by a newer Newstree (format {row[0]}): upgrade Newstree")
    return unpack(row[1])
