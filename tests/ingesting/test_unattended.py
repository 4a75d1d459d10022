"""The cron job when things go wrong, and the commands that look after the store."""

import json
import os
import resource
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import sqlalchemy as sa

from tests.news import BRIDGE, NURSES, UNRELATED, articles, everything, groups, parsed, small_stories
from topics.clustering import linkage
from topics.config import Config, load_config
from topics.store import tables
from topics.store.turns import turn

NEWSTREE = str(Path(sys.executable).with_name("newstree"))
TFIDF = ("--method", "tfidf")
KILLED_AFTER = """
import importlib, os, signal, sys
from newstree.cli import main
module, name = importlib.import_module(sys.argv[1]), sys.argv[2]
step = getattr(module, name)
setattr(module, name, lambda *a, **k: (step(*a, **k), os.kill(os.getpid(), signal.SIGKILL)))
main(sys.argv[3:])
"""


@pytest.mark.parametrize(
    "step", ["articles.add", "runs.record_source", "articles.on_days", "stories.assign", "builds.swap"]
)
def test_kill_9(cli, jsonl, database_url, step):
    cli("ingest", jsonl(articles(NURSES, "n")), *TFIDF)
    good, late = cli("export").stdout, jsonl(articles(BRIDGE, "b"))
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_AFTER, *f"topics.store.{step}".rsplit(".", 1), "ingest", late, *TFIDF]
    )
    assert killed.returncode == -signal.SIGKILL
    assert cli("export").stdout == good
    cli("ingest", late, *TFIDF)
    assert [len(ids) for ids in groups(parsed(cli("export")))] == [5, 3]
    assert [run["outcome"] for run in parsed(cli("status", "--json"))["runs"]] == ["done", "interrupted", "done"]


def test_two_ingests_at_once(cli, jsonl, database_url):
    files = [jsonl(small_stories() + articles(titles, titles[0])) for titles in (BRIDGE, NURSES)]
    runs = [subprocess.Popen([NEWSTREE, "ingest", path, *TFIDF]) for path in files]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(everything(parsed(cli("export")))) == len(small_stories()) + 8


def test_a_run_gives_up_waiting_for_the_lock(cli, jsonl, database):
    path = jsonl(articles(NURSES))
    with turn(database, "ingest"):
        assert "another ingest" in cli("ingest", path, "--wait", 0, *TFIDF, status=1).stderr
    cli("ingest", path, "--wait", 5, *TFIDF)


def test_a_full_disk(cli, jsonl):
    cli("ingest", jsonl(articles(NURSES, "n")), *TFIDF)
    good, late = cli("export").stdout, jsonl(articles([f"Report {n}" for n in range(400)], body="word " * 1000))
    room = Path("newstree.db").stat().st_size + 100_000
    full = subprocess.run(
        [NEWSTREE, "ingest", late, *TFIDF],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, "disk" in full.stderr, "Traceback" in full.stderr) == (1, True, False)
    assert cli("export").stdout == good
    cli("ingest", late, *TFIDF)
    assert len(everything(parsed(cli("export")))) == 403


def test_one_broken_line_among_a_thousand(cli, jsonl, database_url):
    path = jsonl(articles([f"Report number {n}" for n in range(999)]), "day.jsonl")
    lines = path.read_text().splitlines()
    path.write_text("\n".join([*lines[:500], '{"title": "cut sho', *lines[500:]]))
    for _ in range(2):
        assert "day.jsonl, line 501" in cli("ingest", path, *TFIDF, status=3).stderr
    assert len(everything(parsed(cli("export")))) == 999
    assert json.loads(cli("status", "--rejects").stdout)["raw"] == '{"title": "cut sho'


def test_a_failed_run_leaves_the_last_day_and_marks_it_stale(cli, jsonl, database_url):
    good = jsonl(articles(NURSES))
    assert "missing.jsonl" in cli("ingest", good, "missing.jsonl", *TFIDF, status=3).stderr
    assert parsed(cli("status", "--json"))["stale"] is None
    Path("page.xml").write_text("<html><body><h1>502 Bad Gateway</h1></body></html>")
    Path("empty.csv").touch()
    cli("ingest", "page.xml", "empty.csv", status=1)
    assert "Stale: the last ingest failed" in cli("status", status=3).stdout
    assert len(everything(parsed(cli("export")))) == 3


def test_a_source_that_has_gone_quiet(cli, jsonl, database):
    Path("config.yaml").write_text(f"method: tfidf\nsources: [{jsonl(articles(NURSES), 'wire.jsonl').name}]")
    cli("ingest")
    assert "ok       wire.jsonl" in cli("status").stdout
    with database.write() as connection:
        connection.execute(tables.sources.update().values(last_new=datetime.now(UTC) - timedelta(hours=49)))
    cli("ingest")
    assert "quiet    wire.jsonl" in cli("status", status=3).stdout


def test_a_folder_goes_quiet_and_fails_as_a_whole(cli, jsonl, database):
    Path("config.yaml").write_text("method: tfidf\nsources: [wires]")
    cli("ingest", status=1)
    Path("wires").mkdir()
    cli("ingest")
    jsonl(articles(NURSES, "n"), "wires/old.jsonl")
    cli("ingest")
    with database.write() as connection:
        connection.execute(tables.sources.update().values(last_new=datetime.now(UTC) - timedelta(hours=49)))
    assert "quiet    wires\n" in cli("status", status=3).stdout
    jsonl(articles(BRIDGE, "b"), "wires/new.jsonl")
    Path("wires/bad.csv").touch()
    cli("ingest", status=3)
    assert "wires/bad.csv: it is empty" in cli("status", status=3).stdout
    Path("wires/bad.csv").unlink()
    cli("ingest")
    assert "quiet" not in cli("status").stdout


def test_a_source_taken_out_of_the_config_is_not_waited_for(cli, jsonl, database):
    kept, _ = jsonl(articles(NURSES, "n"), "kept.jsonl"), jsonl(articles(BRIDGE, "b"), "old.jsonl")
    Path("config.yaml").write_text("method: tfidf\nsources: [kept.jsonl, old.jsonl, typo.jsonl]")
    cli("ingest", status=3)
    cli("ingest", kept.name)
    cli("status", status=3)
    with database.write() as connection:
        old = tables.sources.update().where(tables.sources.c.location == "old.jsonl")
        connection.execute(old.values(last_new=datetime.now(UTC) - timedelta(hours=49)))
    Path("config.yaml").write_text("method: tfidf\nsources: [kept.jsonl]")
    cli("ingest")
    assert "typo.jsonl" not in cli("status").stdout


def test_days_follow_the_newsrooms_zone_and_the_future_is_never_latest(cli, jsonl, database_url):
    Path("config.yaml").write_text("method: tfidf\ntimezone: Asia/Shanghai")
    tomorrow = (datetime.now(UTC) + timedelta(hours=30)).isoformat()
    rows = articles(NURSES, published_at="2025-03-04T20:00:00Z") + articles(UNRELATED[:1], "u", published_at=tomorrow)
    cli("ingest", jsonl(rows))
    assert parsed(cli("export"))["day"] == "2025-03-05"


def test_the_last_24_hours_cross_midnight(cli, jsonl, database_url):
    now = datetime.now(UTC)
    rows = [
        row | {"published_at": (now - timedelta(hours=hours)).isoformat()}
        for row, hours in zip(articles(BRIDGE), (0.01, 1, 12, 23.9, 25), strict=True)
    ]
    cli("ingest", jsonl([*rows, {"id": "undated", "title": UNRELATED[0], "published_at": "n/a"}]), *TFIDF)
    export = parsed(cli("export", "--day", "last24"))
    assert groups(export) == [list("0123")]
    assert [(article["id"], article["published_at"]) for article in export["noise"]] == [("undated", None)]
    assert export["topics"][0]["story_id"].startswith("s-")


def test_a_day_past_the_limit_is_refused_and_kept(cli, jsonl, database_url, monkeypatch):
    monkeypatch.setitem(linkage.MAX_LEAVES, "single", 4)
    path = jsonl(articles(BRIDGE) + articles(NURSES, "n", "2025-03-05"))
    assert "8 articles, and single linkage takes 4" in cli("cluster", path, "--linkage", "single", status=1).stderr
    assert "2025-03-04 has 5 articles" in cli("ingest", path, "--linkage", "single", *TFIDF, status=3).stderr
    assert "built 2025-03-04" in cli("ingest", path, *TFIDF).stderr


def test_dry_run_stores_nothing(cli):
    Path("day.csv").write_text("Headline;Date\nBridge shut;2025-03-04 08:00\n")
    result = cli("ingest", "day.csv", "--dry-run")
    shown = result.stdout
    assert result.stderr == "1 read\n"
    assert "title from Headline" in shown
    assert "2025-03-04T08:00:00+00:00" in shown
    assert list(Path().iterdir()) == [Path("day.csv")]


def test_init_writes_the_defaults_once(cli):
    cli("init")
    assert load_config() == Config()
    assert "already there" in cli("init", status=1).stderr


def test_init_writes_the_file_that_the_other_commands_read(cli, monkeypatch):
    monkeypatch.setenv("NEWSTREE_CONFIG", "desk.yaml")
    cli("init")
    assert load_config() == Config()


def test_a_backup_replaces_neither_the_databases_files_nor_a_pipe(cli, jsonl):
    cli("ingest", jsonl(articles(NURSES)), *TFIDF)
    os.mkfifo("pipe")
    for name in ("newstree.db", "newstree.db-wal", "pipe"):
        cli("backup", name, status=1)
    cli("backup", "newstree.db.bak")


def test_prune(cli, jsonl, database):
    cli("ingest", jsonl(articles(BRIDGE[:3], "b") + articles(BRIDGE[2:], "c", "2025-03-05")))
    assert "Would delete 1 day" in cli("prune", "--before", "2025-03-05", "--dry-run").stderr
    cli("export", "--day", "2025-03-04")
    cli("prune", "--before", "2025-03-05")
    cli("export", "--day", "2025-03-04", status=1)
    assert groups(parsed(cli("export"))) == [["c0", "c1", "c2"]]
    cli("prune", "--keep-days", 30)
    with database.read() as connection:
        left = {
            name
            for name, table in tables.metadata.tables.items()
            if connection.scalar(sa.select(sa.func.count()).select_from(table))
        }
    assert left == {"runs", "sources"}


def test_backup_restores(cli, jsonl, database):
    cli("ingest", jsonl(articles(NURSES)), *TFIDF)
    before = cli("export").stdout
    cli("backup", "copy")
    assert Path("copy").stat().st_mode & 0o077 == 0
    cli("prune", "--keep-days", 2)
    cli("export", status=1)
    if database.is_sqlite:
        os.environ["NEWSTREE_DB"] = "sqlite:///copy"
    else:
        subprocess.run(["pg_restore", "--clean", "--dbname", os.environ["NEWSTREE_DB"], "copy"], check=True)
    assert cli("export").stdout == before


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["export", "--day", "2025-03-09"], 1, "run from 2025-03-03 to 2025-03-05"),
        (["export", "--day", "yesterday"], 1, "YYYY-MM-DD"),
        (["export", "--height", "nan"], 2, "a height is a number"),
        (["export", "--height", "0.5", "--topics", "3"], 2, "choose one"),
        (["export", "--topics", "0"], 2, "1 or more"),
        (["export", "-o", "nowhere/out.json"], 1, "nowhere/out.json"),
        (["ingest"], 2, "name a file"),
        (["ingest", "day.csv", "--wait", "nan"], 2, "--wait"),
        (["evaluate", "."], 1, "truth.json: no such file"),
        (["cluster", "missing.csv"], 1, "missing.csv"),
        (["rebuild", "--day", "2020-01-01"], 1, "no stored day"),
        (["--config", "missing.yaml", "status"], 1, "missing.yaml"),
    ],
)
def test_bad_arguments_name_their_cause(cli, sample_url, arguments, status, cause):
    assert cause in cli(*arguments, status=status).stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("methd: tfidf", "unknown key methd (did you mean method?)"),
        ("method: lda", "'hybrid', 'sentence' or 'tfidf'"),
        ("timezone: Mars/Olympus", "timezone: 'Mars/Olympus' is not a zone's name, such as Europe/Paris"),
        ("sources: [a.csv]\nfull_text: true", "unknown key full_text (it belongs under sources)"),
        ("fetching: {method: tfidf}", "it belongs at the top level"),
        ("sources: [{location: a.csv, nam: Post}]", "did you mean name?"),
        ("stale_after_hours: 1e12", "stale_after_hours"),
        ("filler:\n  titles:\n    - #ad", "filler.titles.0: is blank or matches everything"),
        ("filler: {titles: ['(']}", "filler.titles.0"),
        ("method: tfidf\nmethod: hybrid", "stands twice"),
        ("database: mysql://host/news", "sqlite:///FILE"),
        ("database: sqlite:///config.yaml", "not a database"),
    ],
)
def test_bad_config_names_its_cause(cli, jsonl, text, cause):
    Path("config.yaml").write_text(text)
    assert cause in cli("ingest", jsonl(articles(NURSES)), status=1).stderr


def test_migrations_give_the_tables_that_the_code_uses(database):
    from alembic.autogenerate import compare_metadata
    from alembic.migration import MigrationContext

    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


@pytest.mark.parametrize(
    ("listed", "named", "hour"),
    [
        ("exports/", "./exports", "01"),
        ("exports/", "exports/day.csv", "01"),
        ("exports/*.csv", "exports/day.csv", "01"),
        ("exports/other.csv", "exports/day.csv", "09"),
    ],
)
def test_a_named_path_has_the_settings_of_the_source_that_covers_it(cli, listed, named, hour):
    Path("config.yaml").write_text(f"sources: [{{location: '{listed}', timezone: Asia/Shanghai}}]")
    Path("exports").mkdir()
    Path("exports/day.csv").write_text("title,date\nBridge shut,2025-03-04 09:00\n")
    assert everything(parsed(cli("cluster", named, *TFIDF)))[0]["published_at"] == f"2025-03-04T{hour}:00:00+00:00"
