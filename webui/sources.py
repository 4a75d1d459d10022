"""The Sources page: how each source and the last runs have fared."""

import re
from collections import Counter
from datetime import UTC, datetime

from flask import Blueprint, render_template, request

from topics.store import runs
from webui.context import may_edit, stored_days
from webui.language import translate

sources = Blueprint("sources", __name__)

WORST_FIRST = ("failing", "quiet", "rejects", "ok")
SOURCES, RUNS, REJECTS = 200, 15, 100


@sources.get("/sources")
def page() -> str:
    days = stored_days()
    with days.database.read() as connection:
        statuses = runs.source_statuses(connection)
        recent, stale = runs.recent(connection, RUNS), runs.staleness(connection, days.config)
        # A rejected row may be copy under embargo, and its place and cause may quote it.
        rejects = runs.rejected(connection, REJECTS) if may_edit() else None
    statuses.sort(key=lambda one: (WORST_FIRST.index(one.state), -one.last_tried.timestamp()))
    return render_template(
        "sources.html",
        statuses=statuses if "all" in request.args else statuses[:SOURCES],
        states=Counter(one.state for one in statuses),
        runs=recent,
        stale=stale,
        rejects=rejects,
        zone=days.config.timezone,
        ago=_ago,
        summary=_summary,
    )


def _ago(moment: datetime) -> str:
    minutes = int((datetime.now(UTC) - moment).total_seconds() // 60)
    if minutes < 1:
        return translate("just now")
    if minutes < 60:
        return translate("{n} minute ago|{n} minutes ago", n=minutes)
    if minutes < 48 * 60:
        return translate("{n} hour ago|{n} hours ago", n=minutes // 60)
    return translate("{n} day ago|{n} days ago", n=minutes // (24 * 60))


def _summary(run: runs.Run) -> str:
    """A run's line in the reader's language. The cause of a failure may quote the store, so it is for editors."""
    tally, _, rest = run.summary.partition("; ")
    counts = re.findall(r"(\d[\d,]*) ([a-z ]+)", tally)
    parts = [translate(f"{{count}} {what}", count=count) for count, what in counts] or [tally]
    if many := re.fullmatch(r"built (\d+) spans from (\S+)", rest):
        parts.append(translate("built {n} spans from {day}", n=int(many[1]), day=many[2]))
    elif run.outcome != "failed" or may_edit():
        parts.append(translate("built {days}", days=rest[6:]) if rest.startswith("built ") else rest)
    return " · ".join(filter(None, parts))
