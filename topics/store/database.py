"""The connection to SQLite or PostgreSQL, brought up to date on opening."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa

from topics.errors import NewstreeError, StoreError

MIGRATIONS = Path(__file__).with_name("migrations")
BUSY_SECONDS = 60
WRITE_LOCK = 0x6E657773
T = TypeVar("T")


class Database:
    """`read()` sees one consistent state. `write()` is one transaction, and writers take turns."""

    def __init__(self, url: str, *, create: bool = True) -> None:
        try:
            self.url = sa.make_url(url)
            self.is_sqlite = self.url.get_backend_name() == "sqlite"
            if self.url.get_backend_name() in ("postgres", "postgresql"):
                self.url = self.url.set(drivername="postgresql+psycopg")
            elif not self.is_sqlite or self.url.database in (None, "", ":memory:"):
                raise ValueError
            connect_args = {"timeout": BUSY_SECONDS} if self.is_sqlite else {"connect_timeout": 10}
            self.engine = sa.create_engine(
                self.url, connect_args=connect_args, max_overflow=40, pool_pre_ping=not self.is_sqlite
            )
        except (sa.exc.ArgumentError, ValueError) as error:
            raise NewstreeError("the database must be sqlite:///FILE or postgresql://USER@HOST/NAME") from error
        except ImportError as error:
            raise NewstreeError('PostgreSQL needs its driver: pip install ".[postgres]"') from error
        if self.is_sqlite:
            if not create and not self.path.exists():
                raise NewstreeError(f"there is no database at {self.path} yet: run `newstree ingest` first")
            sa.event.listen(self.engine, "connect", _prepare_sqlite)
        self._migrate()

    def __str__(self) -> str:
        return str(self.path) if self.is_sqlite else self.url.set(query={}).render_as_string()

    @property
    def path(self) -> Path:
        return Path(os.path.realpath(self.url.database or ""))

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        with self._transaction("BEGIN", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        with self._transaction("BEGIN IMMEDIATE", f"SELECT pg_advisory_xact_lock({WRITE_LOCK})") as connection:
            yield connection

    @contextmanager
    def _transaction(self, sqlite: str, postgresql: str) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(sqlite if self.is_sqlite else postgresql)
                yield connection
        except sa.exc.DBAPIError as error:
            raise StoreError(f"the database {self} failed: {str(error.orig).strip()}") from error

    def _migrate(self) -> None:
        known = sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.read() as connection:
            stamped = sa.inspect(connection).has_table("alembic_version")
            version = connection.scalar(sa.text("SELECT version_num FROM alembic_version")) if stamped else None
        if version == known[-1]:
            return
        if version and version not in known:
            raise NewstreeError(f"the database {self} is from a newer Newstree (schema {version}): upgrade Newstree")
        # Alembic is slow to import, and seldom needed.
        from alembic import command
        from alembic.config import Config

        with self.write() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _prepare_sqlite(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # transactions are begun explicitly, so that they cover reads and DDL too
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA cache_size=-65536")


def batches(values: Sequence[T], size: int = 5000) -> Iterator[Sequence[T]]:
    """Short enough for the bound parameters of one statement."""
    return (values[start : start + size] for start in range(0, len(values), size))
