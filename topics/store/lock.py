"""One ingest at a time for each database. The lock ends with its process, even after kill -9."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from filelock import FileLock, Timeout

from topics.errors import NewstreeError
from topics.store.database import WRITE_LOCK, Database

INGEST_LOCK = WRITE_LOCK + 1
WAIT_SECONDS = 600


@contextmanager
def ingest_lock(database: Database, wait: float = WAIT_SECONDS) -> Iterator[None]:
    busy = NewstreeError(f"another ingest is still working on {database}: try again when it has ended")
    if database.is_sqlite:
        try:
            held = FileLock(f"{database.path}.lock").acquire(timeout=wait)
        except Timeout:
            raise busy from None
        with held:
            yield
        return
    deadline = time.monotonic() + wait
    with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.detach()  # so that closing it ends the session, and the lock with it
        while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(INGEST_LOCK))):
            if time.monotonic() > deadline:
                raise busy
            time.sleep(0.2)
        yield
