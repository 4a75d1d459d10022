"""The Flask application."""

from flask import Flask

from topics.config import Config
from topics.store.database import Database
from topics.store.days import Days


def create_app(config: Config) -> Flask:
    app = Flask(__name__)
    app.extensions["days"] = Days(Database(config.database), config)
    return app
