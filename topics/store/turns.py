"""One process or thread at a time for a job on a database. A turn ends with its process, even after kill -9."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from filelock import FileLock, Timeout

from topics.errors import NewstreeError, StoreError
from topics.store.database import Database

WAIT_SECONDS = 600


@contextmanager
def turn(database: Database, job: str, wait: float = WAIT_SECONDS) -> Iterator[None]:
    busy = NewstreeError(f"another {job} is still working on {database}: try again when it has ended")
    if database.is_sqlite:
        try:
            held = FileLock(f"{database.path}.{job}.lock").acquire(timeout=wait)
        except Timeout:
            raise busy from None
        with held:
            yield
        return
    deadline = time.monotonic() + wait
    try:
        with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.detach()  # so that closing it ends the session, and the lock with it
            while not connection.scalar(sa.select(sa.func.pg_try_advisory_lock(zlib.crc32(job.encode())))):
                if time.monotonic() > deadline:
                    raise busy
                time.sleep(0.2)
            yield
    except sa.exc.DBAPIError as error:
        raise StoreError(f"the database {database} failed: {str(error.orig).strip()}") from error
