"""Fixtures for tests that need the application, a real server or a browser."""

import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe

from topics.config import load_config
from webui.app import create_app

PASSWORD = "correct horse 电池"


def csrf(page_text):
    return re.search(r'name="csrf_token" value="([^"]+)"', page_text)[1]


def sign_in(client, name, password=PASSWORD, address="/sign-in", **options):
    form = {"name": name, "password": password, "csrf_token": csrf(client.get("/sign-in").text)}
    return client.post(address, data=form, **options)


def accessibility_faults(page):
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in Axe().run(page).response["violations"]]


@pytest.fixture
def make_app():
    """The application on the database that NEWSTREE_DB names."""
    made = []

    def make(exposed=False, **settings):
        made.append(create_app(load_config().model_copy(update=settings), exposed=exposed))
        return made[-1]

    yield make
    for app in made:
        app.extensions["days"].database.close()


@pytest.fixture
def add_user(cli):
    return lambda name, *options, password=PASSWORD: cli("user", "add", name, *options, stdin=password + "\n")


@pytest.fixture
def serve(tmp_path):
    """Start `newstree serve` on a free port. The result has its `url`, first `line` and `log` file."""
    running = []

    def start():
        log = tmp_path / f"server-{len(running)}.log"
        with log.open("w") as errors:
            command = [Path(sys.executable).with_name("newstree"), "serve", "--port", "0"]
            running.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True))
        line = running[-1].stdout.readline()
        assert line, log.read_text()
        return SimpleNamespace(url=line.split()[-1], line=line, log=log)

    yield start
    for server in running:
        server.terminate()
        server.communicate()


@pytest.fixture
def new_page(browser):
    """A browser page, whose `errors` lists what its console and scripts complained of."""
    pages = []

    def open_page(**options):
        pages.append(page := browser.new_page(**options))
        page.errors = []
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        return page

    yield open_page
    for page in pages:
        page.close()
