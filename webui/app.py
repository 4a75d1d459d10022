"""The Flask application."""

import secrets

from flask import Flask
from flask_wtf import CSRFProtect

from topics.config import Config
from topics.store.database import Database
from topics.store.days import Days
from webui import compression, errors
from webui.frame import frame


def create_app(config: Config) -> Flask:
    app = Flask(__name__)
    app.extensions["days"] = Days(Database(config.database), config)
    app.config.update(SECRET_KEY=secrets.token_hex(), WTF_CSRF_TIME_LIMIT=None)
    CSRFProtect(app)
    errors.install(app)
    compression.install(app)
    app.register_blueprint(frame)
    return app
