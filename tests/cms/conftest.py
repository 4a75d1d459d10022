from contextlib import closing

import pytest

from tests.cms.newsroom import Newsroom
from tests.cms.receivers import PASSWORD, SECRET, Hook, WordPress
from topics.config import load_config
from webui.app import create_app


@pytest.fixture
def newsroom(database, cli, jsonl):
    return Newsroom(database, cli, jsonl)


@pytest.fixture
def start_app():
    """Start the application with the settings of the moment."""
    apps = []

    def start():
        apps.append(create_app(load_config()))
        return apps[-1]

    yield start
    for app in apps:
        app.extensions["days"].database.close()


@pytest.fixture
def client(newsroom, start_app):
    return start_app().test_client()


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    with closing(Hook()) as receiver:
        yield receiver


@pytest.fixture
def wordpress(monkeypatch):
    monkeypatch.setenv("WP_PASSWORD", PASSWORD)
    with closing(WordPress()) as site:
        yield site
