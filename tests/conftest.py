"""Fixtures that every part of the suite shares. All articles in the tests are fictional."""

import json
import os
import shutil
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa
from click.testing import CliRunner

import newstree
from ingest import job
from newstree.cli import main
from topics.config import Config, Source
from topics.store.database import Database

SAMPLE = Path(newstree.__file__).with_name("sample")
POSTGRES = os.environ.get("NEWSTREE_TEST_POSTGRES")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter.stats.get("skipped") or reporter.stats.get("xfailed"):
        reporter.write_line("A skipped test is a failure.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """No test sees the checkout's config.yaml or the developer's database."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NEWSTREE_DB", raising=False)
    monkeypatch.delenv("NEWSTREE_CONFIG", raising=False)


@contextmanager
def _postgres_database():
    name = f"newstree_{uuid.uuid4().hex}"
    server = sa.make_url(POSTGRES).set(drivername="postgresql+psycopg")
    engine = sa.create_engine(server, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield server.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def database_url(request, tmp_path, monkeypatch):
    """An empty database of each kind, which NEWSTREE_DB names too."""
    if request.param == "sqlite":
        monkeypatch.setenv("NEWSTREE_DB", url := f"sqlite:///{tmp_path}/test.db")
        yield url
    else:
        with _postgres_database() as url:
            monkeypatch.setenv("NEWSTREE_DB", url)
            yield url


@pytest.fixture
def database(database_url):
    database = Database(database_url)
    yield database
    database.close()


@pytest.fixture(scope="session")
def sample_files():
    return sorted(SAMPLE.glob("*.jsonl"))


@pytest.fixture(scope="session")
def _sample_file(tmp_path_factory, sample_files):
    path = tmp_path_factory.mktemp("sample") / "sample.db"
    database = Database(f"sqlite:///{path}")
    job.ingest(database, Config(), [Source(location=str(file)) for file in sample_files])
    database.close()
    return path


@pytest.fixture
def sample_url(_sample_file, tmp_path, monkeypatch):
    """A SQLite database of the test's own with the three sample days in it, which NEWSTREE_DB names too."""
    monkeypatch.setenv("NEWSTREE_DB", url := f"sqlite:///{shutil.copy(_sample_file, tmp_path)}")
    return url


@pytest.fixture
def cli():
    """Run a command in this process, and check its exit status. The result has `stdout` and `stderr`."""

    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, [str(part) for part in arguments], input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run


@pytest.fixture
def jsonl(tmp_path):
    """Write rows to a new JSON Lines file."""

    def write(rows, name=None):
        path = tmp_path / (name or f"{uuid.uuid4().hex}.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()
