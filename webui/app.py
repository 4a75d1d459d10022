"""The Flask application."""

from typing import Any

import orjson
from flask import Flask
from flask.json.provider import DefaultJSONProvider

from topics.config import Config
from topics.store.database import Database
from topics.store.days import Days
from webui import access, compression, deliveries, errors, explorer, request_log
from webui.api import api
from webui.diagnostics import diagnostics
from webui.frame import frame
from webui.sources import sources


class StrictJSON(DefaultJSONProvider):
    """Endless nesting, NaN and half a surrogate pair are bad requests here, and never reach a route."""

    def loads(self, s: str | bytes, **kwargs: Any) -> Any:
        return orjson.loads(s)


def create_app(config: Config, *, exposed: bool = False) -> Flask:
    """`exposed` says that it will listen on an address other than loopback."""
    app = Flask(__name__)
    app.extensions["days"] = Days(Database(config.database), config)
    app.json = StrictJSON(app)
    request_log.install(app)
    access.install(app, app.extensions["days"], exposed=exposed)
    errors.install(app)
    compression.install(app)
    app.register_blueprint(frame)
    explorer.install(app)
    app.register_blueprint(diagnostics)
    app.register_blueprint(sources)
    app.register_blueprint(api)
    app.register_blueprint(deliveries.blueprint)
    return app
