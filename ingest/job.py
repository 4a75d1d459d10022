"""The cron job: read the sources, store what is new, and build the days that changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from ingest.arrival import to_read_again
from ingest.identity import Register, keys_of
from ingest.reading import Reading
from ingest.sources import read_sources
from ingest.tally import Tally
from ingest.watching import Watch
from topics.article import Filed
from topics.build import LAST_24_HOURS
from topics.config import Config, Source
from topics.errors import NewstreeError, StoreError
from topics.progress import Progress, quietly
from topics.store import articles, builds, runs, upkeep
from topics.store.database import Database
from topics.store.turns import WAIT_SECONDS, turn


def ingest(
    database: Database,
    config: Config,
    sources: Sequence[Source],
    *,
    progress: Progress = quietly,
    wait: float = WAIT_SECONDS,
) -> Tally:
    """Each source is stored in one transaction, before any day is built. So whatever stops a run loses nothing."""
    tally = Tally()
    with turn(database, "ingest", wait), _recorded(database, tally):
        with database.read() as connection:
            # A source with rejects is read again, so that every run reports them until they are mended.
            stamps = {
                status.location: to_read_again(status.stamps) if status.rejected or status.error else status.stamps
                for status in runs.source_statuses(connection)
            }
        now = datetime.now(UTC)
        watch = Watch(now)
        for number, reading in enumerate(read_sources(sources, config, stamps), 1):
            tally.count(reading)
            with database.write() as connection:
                added = _store(connection, reading, config, now, tally) if reading.articles else 0
                watch.record(connection, reading, added)
            progress("Reading", number, max(number, len(sources)))
            del reading
        with database.write() as connection:
            watch.record_folders(connection)
            if list(sources) == config.sources:
                upkeep.retire_sources(connection, now)
        _build(database, config, tally, progress)
    return tally


def rebuild(database: Database, config: Config, first_day: str, last_day: str, progress: Progress = quietly) -> Tally:
    """Build stored days again with the present settings. Editors' changes, editions and story ids stay."""
    tally = Tally()
    with turn(database, "ingest"):
        with database.write() as connection:
            spans = builds.all_spans(connection)
            days = [span for span in spans if span != LAST_24_HOURS and first_day <= span <= last_day]
            if not days:
                raise NewstreeError("there is no stored day in that range")
            builds.mark_changed(connection, days + [span for span in spans if span == LAST_24_HOURS])
        _build(database, config, tally, progress)
    return tally


@contextmanager
def _recorded(database: Database, tally: Tally) -> Iterator[None]:
    with database.write() as connection:
        run_id = runs.start(connection, datetime.now(UTC))
    try:
        yield
    except Exception as error:
        with suppress(StoreError), database.write() as connection:
            runs.finish(connection, run_id, "failed", f"{tally}; {error}")
        raise
    with database.write() as connection:
        runs.finish(connection, run_id, tally.outcome, str(tally))


def _store(connection: sa.Connection, reading: Reading, config: Config, now: datetime, tally: Tally) -> int:
    keys = keys_of(reading.articles)
    known = articles.with_keys(connection, {key for own in keys for key in own if key})
    candidates = {uid for own in keys if own.wording not in known for key in own for uid in known.get(key, ())}
    register = Register(now, known, articles.by_uid(connection, candidates))
    register.admit(reading.articles, keys)

    def moment(one: Filed) -> datetime:
        return one.article.published_at or one.first_seen

    added = [one for uid, one in register.filed.items() if uid in register.added]
    revised = [register.filed[uid] for uid in register.revised - register.added]
    days = [moment(one).astimezone(config.timezone).date().isoformat() for one in added]
    articles.add(connection, added, days)
    articles.add_keys(connection, register.new_keys)
    changed = articles.revise(connection, revised, now).union(days)
    if any(abs(now - moment(one)) < timedelta(days=1) for one in added + revised):
        changed.add(LAST_24_HOURS)
    builds.mark_changed(connection, changed)
    tally.added += len(added)
    tally.revised += len(revised)
    return len(added)


def _build(database: Database, config: Config, tally: Tally, progress: Progress) -> None:
    with database.read() as connection:
        spans = builds.changed_spans(connection)
    if spans:
        from ingest.building import Builder  # a run with nothing new need not wait for SciPy

        builder = Builder(database, config, progress)
        builder.run(spans)
        tally.built, tally.embedded = builder.built, builder.embedded
        tally.problems += builder.refused
