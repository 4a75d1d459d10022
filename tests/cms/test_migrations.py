import subprocess
import sys

import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext

from topics.store import tables
from topics.store.database import MIGRATIONS, Database

# Each waits for a line, so that all of them open the database at the same moment.
STARTER = """
import sys, alembic.command, psycopg
from topics.store.database import Database
print(flush=True)
input()
Database(sys.argv[1])
"""


def test_the_migrations_make_the_tables_that_the_code_uses(database):
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_an_older_database_is_upgraded_and_keeps_its_rows(database_url):
    engine = sa.create_engine(database_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        connection.execute(tables.settings.insert().values(key="kept", value="yes"))
    Database(database_url).close()
    with engine.connect() as connection:
        assert connection.execute(tables.settings.select()).all() == [("kept", "yes")]
        assert connection.execute(tables.deliveries.select()).all() == []


def test_processes_that_start_at_once_all_start(database_url):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    starters = [subprocess.Popen([sys.executable, "-c", STARTER, database_url], **pipes) for _ in range(3)]
    for starter in starters:
        starter.stdout.readline()
    for starter in starters:
        starter.stdin.write(b"\n")
    assert [(starter.communicate()[1].decode(), starter.returncode) for starter in starters] == [("", 0)] * 3


def test_a_database_from_a_newer_version_is_refused(database, cli, jsonl):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    for arguments in (["export"], ["ingest", jsonl([{"title": "Ferry runs aground"}])], ["serve", "--port", 0]):
        assert "from a newer Newstree" in cli(*arguments, status=1).stderr
    with database.read() as connection:
        assert connection.execute(tables.articles.select()).all() == []
