from datetime import UTC, datetime, timedelta
from pathlib import Path

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.safety.serving import accessibility_faults, sign_in
from topics.store import runs

BROKEN = '{"title": "Not before noon <script>alert(1)</script>'


@pytest.fixture
def troubled(cli, database):
    """One source in each state."""
    Path("good.jsonl").write_text('{"title": "Library reopens"}\n')
    Path("wire.jsonl").write_text('{"title": "Ferry fares rise"}\n' + BROKEN + "\n")
    cli("ingest", "--method", "tfidf", "good.jsonl", "wire.jsonl", "gone.xml", status=3)
    with database.write() as connection:
        then = datetime.now(UTC) - timedelta(days=3, hours=1)
        runs.record_source(connection, "https://quiet.example/rss", then, added=1200, quiet_after_hours=48)


def rows(page, table):
    found = lxml.html.fromstring(page.text).xpath(f"//table[@id='{table}']/tbody/tr")
    return [[" ".join(cell.text_content().split()) for cell in row] for row in found]


def test_sources_in_trouble_come_first(troubled, make_app):
    page = make_app().test_client().get("/sources")
    failing, quiet, rejecting, _ = listed = rows(page, "sources")
    assert [row[1] for row in listed] == ["Failing", "Gone quiet", "Rows rejected", "Healthy"]
    assert "no such file" in failing[0] and failing[2] == "never"
    assert (quiet[3], quiet[-1]) == ("3 days ago", "1,200")
    assert rejecting[4:] == ["1", "1", "1", "1"]
    [(_, outcome, _, summary)] = rows(page, "runs")
    assert outcome == "In part" and "1 rejected · 1 source failed" in summary


@pytest.mark.parametrize("role", ["viewer", "editor"])
def test_only_editors_see_rejected_rows_and_why_a_run_failed(troubled, database, make_app, add_user, role):
    with database.write() as connection:
        runs.finish(connection, runs.start(connection, datetime.now(UTC)), "failed", "2 read, 0 new; inner cause")
    add_user("ann", "--role", role)
    client = make_app().test_client()
    sign_in(client, "ann")
    page = client.get("/sources").text
    assert "The last run failed" in page
    assert ("Not before noon" in page) == ("inner cause" in page) == (role == "editor")


def test_a_long_list_is_cut_short_until_asked(database, make_app):
    client = make_app().test_client()
    assert "No source has been read yet" in client.get("/sources").text
    with database.write() as connection:
        for number in range(205):
            runs.record_source(connection, f"{number}.xml", datetime.now(UTC), added=1)
    assert [len(rows(client.get(path), "sources")) for path in ("/sources", "/sources?all")] == [200, 205]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_the_page_in_a_browser(troubled, serve, new_page):
    server = serve()
    for locale, scheme, quiet in (("en", "light", "Gone quiet"), ("zh-CN", "dark", "久无更新")):
        page = new_page(locale=locale, color_scheme=scheme, viewport={"width": 820, "height": 1100})
        page.goto(f"{server.url}sources")
        expect(page.get_by_role("row").filter(has_text="quiet.example")).to_contain_text(quiet)
        page.locator("summary").click()
        expect(page.locator("pre")).to_have_text(BROKEN)
        assert not accessibility_faults(page)
        assert page.errors == []
