"""The read-only JSON API. It shows nothing that is embargoed, withdrawn or hidden, whoever asks."""

from flask import Blueprint

from webui.api import articles, days, description, health, stories

api = Blueprint("api", __name__)
for _part in (days, stories, articles, description):
    api.register_blueprint(_part.blueprint, url_prefix="/api/v1")
api.register_blueprint(health.blueprint)
