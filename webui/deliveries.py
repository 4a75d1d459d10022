"""The Deliveries page: what each place has been given, and what still waits."""

import logging
import threading

from flask import Blueprint, redirect, render_template, url_for
from flask.blueprints import BlueprintSetupState
from werkzeug.wrappers import Response

from topics import deliveries
from topics.deliveries.owed import Owed, owed
from topics.deliveries.place import name, places
from topics.store.days import Days
from webui.context import stored_days

SHOWN_DAYS = 14
PATIENCE_SECONDS = 5

blueprint = Blueprint("deliveries", __name__)


@blueprint.record_once
def _enrol(state: BlueprintSetupState) -> None:
    deliveries.enrol(state.app.extensions["days"])


@blueprint.get("/deliveries")
def page() -> str:
    days = stored_days()
    # A day that has never had anything to give, such as one of the sample, is no delivery.
    found = [one for one in owed(days) if one.is_due or one.record.key]
    shown = [
        {"place": place, "name": name(place), "rows": _rows([one for one in found if one.record.place == key])}
        for key, place in places(days.config).items()
    ]
    waiting = sum(one.is_due for one in found)
    return render_template("deliveries.html", places=shown, waiting=waiting, zone=days.config.timezone)


@blueprint.post("/deliveries")
def send_now() -> Response:
    deliveries.resume(stored_days())
    send_soon(stored_days()).join(PATIENCE_SECONDS)
    return redirect(url_for("deliveries.page"), 303)


def send_soon(days: Days) -> threading.Thread:
    """Send what is due without holding up the request. If the server stops first, the next ingest sends it."""

    def send() -> None:
        for problem in deliveries.send_due(days):
            logging.getLogger(__name__).warning("%s", problem)

    thread = threading.Thread(target=send, daemon=True)
    thread.start()
    return thread


def _rows(found: list[Owed]) -> list[Owed]:
    return [one for number, one in enumerate(found) if number < SHOWN_DAYS or one.is_due or one.record.notes]
