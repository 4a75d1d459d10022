"""One server and one browser profile for the whole folder, so that plotly.js is fetched and compiled once."""

import shutil
import threading
from types import SimpleNamespace

import pytest
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.explorer.driving import Explorer
from tests.news import parsed
from tests.safety.serving import add_user, make_app  # noqa: F401

WINDOW = {"width": 1440, "height": 900}


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@pytest.fixture(scope="package")
def _site():
    site = SimpleNamespace(app=None)
    server = make_server("127.0.0.1", 0, lambda *call: site.app(*call), threaded=True, request_handler=_Quiet)
    site.url = f"http://127.0.0.1:{server.port}/"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield site
    server.shutdown()


@pytest.fixture(scope="package")
def _profile(browser, tmp_path_factory):
    """On disk, since only there does Chromium keep compiled scripts."""
    options = {"executable_path": shutil.which("chromium"), "viewport": WINDOW, "locale": "en-GB"}
    profile = browser.browser_type.launch_persistent_context(tmp_path_factory.mktemp("profile"), **options)
    yield profile
    profile.close()


@pytest.fixture
def visit(_site, _profile, browser, make_app):  # noqa: F811
    """Open an address on the database that NEWSTREE_DB names. A `stranger` has a browser profile of their own.

    So has a page whose `clock` the test winds on, since a clock belongs to the whole profile.
    The test fails if any page logs an error or asks another site for anything.
    """
    explorers = []

    def open_page(address="", *, stranger=False, clock=False, **settings):
        if not explorers or settings:
            _site.app = make_app(**settings)
        page = browser.new_page(viewport=WINDOW, locale="en-GB") if stranger or clock else _profile.new_page()
        if clock:
            page.clock.install()
        explorers.append(Explorer(page, _site.url))
        return explorers[-1].go(address)

    yield open_page
    for explorer in explorers:
        explorer.page.close()
    _profile.clear_cookies()
    assert [fault for explorer in explorers for fault in explorer.faults] == []


@pytest.fixture
def explorer(sample_url, visit):
    """On the sample's last day."""
    return visit()


@pytest.fixture
def export(cli):
    return lambda *options: parsed(cli("export", *options))


@pytest.fixture
def ingest(cli, jsonl, tmp_path, monkeypatch):
    """Ingest rows into the test's own database, which starts empty. TF-IDF needs no model, so it is quick."""
    monkeypatch.setenv("NEWSTREE_DB", f"sqlite:///{tmp_path}/own.db")
    (tmp_path / "config.yaml").write_text("method: tfidf\n")
    return lambda rows: cli("ingest", jsonl(rows))
