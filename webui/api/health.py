"""Whether the service is well, for a monitor. It is open to all, so it holds no news and names no source."""

from contextlib import suppress

from flask import Blueprint, Response, current_app, jsonify

from topics.deliveries.place import places
from topics.errors import NotFoundError, StoreError
from topics.store import deliveries, runs
from topics.store.public import latest_public
from webui.context import stored_days

blueprint = Blueprint("health", __name__)


@blueprint.get("/health")
def health() -> tuple[Response, int]:
    days, latest = stored_days(), None
    try:
        with days.database.read() as connection:
            stale, last = runs.staleness(connection, days.config), runs.recent(connection, 1)
            # A file that was named once, and failed once, is not waited for.
            sources = sum(bool(one.error and one.quiet_after_hours) for one in runs.source_statuses(connection))
            records = [one for key in places(days.config) for one in deliveries.records(connection, key).values()]
        with suppress(NotFoundError):
            latest = latest_public(days)
    except StoreError as error:
        current_app.logger.error("%s", error)
        return jsonify(status="down"), 503
    undelivered = sum(bool(record.error) for record in records)
    report = {
        "status": "stale" if stale else "degraded" if sources or undelivered else "ok",
        "stale": stale,
        "latest_day": latest,
        "last_ingest": last[0].started_at.isoformat(timespec="seconds") if last else None,
        "failing_sources": sources,
        "failing_deliveries": undelivered,
    }
    return jsonify(report), 503 if stale else 200
