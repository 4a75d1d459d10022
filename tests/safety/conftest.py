import pytest
from flask import request
from flask_wtf.csrf import generate_csrf

from tests.safety.serving import add_user, make_app, new_page, serve  # noqa: F401
from webui.context import editor_name, may_edit


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSTREE_DB", f"sqlite:///{tmp_path}/test.db")


@pytest.fixture
def site(make_app):  # noqa: F811
    """The application with one more route, which tells who the guard took the request to be."""

    def whoami():
        sent = request.get_json() if request.is_json else None
        return {"name": editor_name(), "may_edit": may_edit(), "csrf": generate_csrf(), "sent": sent}

    def make(**settings):
        app = make_app(**settings)
        app.add_url_rule("/ui/whoami", "whoami", whoami, methods=["GET", "POST"])
        app.add_url_rule("/api/v1/whoami", "api_whoami", whoami, methods=["GET", "POST"])
        return app

    return make
