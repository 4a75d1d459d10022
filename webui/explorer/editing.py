"""Editors' changes: making them, choosing where a merge or move goes, and the log."""

from datetime import UTC, datetime
from typing import Any, Literal

import numpy as np
import sqlalchemy as sa
from flask import Blueprint, abort, render_template, request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from topics import signals
from topics.edits import Edit, in_force, is_partial
from topics.errors import NewstreeError, NotFoundError
from topics.nearest import nearest_topics
from topics.search import matching
from topics.store import edits as edit_log
from topics.store.tables import builds
from webui.context import editor_name, may_edit, stored_days
from webui.deliveries import send_soon
from webui.explorer.cards import cards
from webui.explorer.view import View
from webui.language import translate

blueprint = Blueprint("editing", __name__)
TARGETS = 8
LOGGED = 200
DONE = {
    "rename": "Renamed",
    "merge": "Merged",
    "split": "Made a topic of their own",
    "move": "Moved",
    "pin": "Pinned",
    "unpin": "Unpinned",
    "hide": "Hidden",
    "filler": "Marked as filler",
    "rescue": "Rescued from filler",
}


class Change(BaseModel):
    """Acts on the ticked `uids`, or else on a whole `topic`, which had `size` articles when the editor saw it."""

    model_config = ConfigDict(extra="forbid")

    action: Literal["rename", "merge", "split", "move", "pin", "unpin", "hide", "filler", "rescue"]
    topic: str = ""
    size: int | None = None
    uids: list[str] = Field([], max_length=1000)
    to: str = ""
    label: str = ""


@blueprint.before_request
def _editors_only() -> None:
    if not may_edit():  # the log names hidden articles
        abort(403)


@blueprint.post("/ui/edits")
def change() -> dict[str, Any]:
    try:
        asked = Change.model_validate_json(request.get_data())
    except ValidationError as error:
        fault = error.errors()[0]
        raise NewstreeError(f"this is no change: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from error
    View()  # loads the day before the lock is taken
    # Topics are looked up while writers wait, so that a merge takes in what a colleague has just merged.
    with stored_days().database.write() as connection:
        view = View()
        if not view.editable:
            raise NewstreeError(translate("An edition cannot be changed. Go back to the working copy."))
        edit = edit_log.append(connection, _edit(view, asked, edit_log.seen_until(connection, view.day)))
    _pass_on(edit)
    return {"id": edit.id, "message": translate(DONE[edit.action])}


def _pass_on(edit: Edit) -> None:
    """Other changes can wait for Publish or the next ingest. What an editor takes back should not."""
    if edit.action == "hide" and stored_days().config.deliveries:
        send_soon(stored_days())


def _edit(view: View, asked: Change, seen_until: datetime | None) -> Edit:
    rows = _rows(view, asked.topic, asked.uids)
    if not asked.uids and asked.action in ("hide", "filler") and asked.size not in (None, len(rows)):
        abort(409, translate("This topic has just changed. Look at it again."))
    target = _rows(view, asked.to, []) if asked.action in ("merge", "move") else rows[:0]
    if asked.action == "merge":
        rows, target = np.union1d(rows, target), rows[:0]
    uid = view.day.build.uid
    return Edit(
        action=asked.action,
        uids=[uid[row] for row in rows.tolist()],
        to=[uid[row] for row in target.tolist()],
        label=" ".join(asked.label.split()) if asked.action == "rename" else None,
        editor=editor_name(),
        at=datetime.now(UTC),
        seen_until=seen_until,
        partial=asked.action == "hide" and is_partial(view.day.build, view.day.shown, rows),
    )


def _rows(view: View, topic: str, uids: list[str]) -> np.ndarray:
    """The articles with their reprints, or else the topic's."""
    if not uids:
        return view.topics.rows(view.topics.find(topic))
    build = view.day.build
    rows = np.flatnonzero(view.day.shown & np.isin(build.leaf, build.leaf[build.rows(uids)]))
    if not len(rows):
        raise NotFoundError(translate("These articles are no longer in this day."))
    return rows


@blueprint.post("/ui/edits/<int:edit_id>/<any(undo, redo):wish>")
def undo(edit_id: int, wish: str) -> dict[str, str]:
    """Asking twice does no more than asking once, so two editors cannot cancel each other out."""
    view = View()
    with stored_days().database.write() as connection:
        log = _log(connection, view)
        if not (chosen := next((edit for edit in log if edit.id == edit_id and edit.action != "undo"), None)):
            raise NotFoundError("this day has no such change")
        if any(edit.id == edit_id for edit in in_force(log)) == (wish == "undo"):
            undoes = edit_id if wish == "undo" else max(edit.id for edit in log if edit.undoes == edit_id)
            edit_log.append(connection, Edit(action="undo", undoes=undoes, editor=editor_name(), at=datetime.now(UTC)))
    _pass_on(chosen)
    return {"message": translate("Undone" if wish == "undo" else "Redone")}


def _log(connection: sa.Connection, view: View) -> list[Edit]:
    days = connection.execute(sa.select(builds.c.first_day, builds.c.last_day).where(builds.c.id == view.day.build_id))
    return edit_log.log(connection, *(days.first() or (view.span, view.span)))


@blueprint.get("/ui/dialogs/changes")
def changes() -> dict[str, str]:
    view = View()
    with stored_days().database.read() as connection:
        log = _log(connection, view)
    build, standing = view.day.build, {edit.id for edit in in_force(log)}
    undos = {edit.undoes: edit for edit in log}
    entries = []
    for edit in [edit for edit in reversed(log) if edit.action != "undo"][:LOGGED]:
        rows = np.sort(build.rows([uid for uid in edit.uids if uid not in view.day.withheld]))
        headline = build.headline[view.day.labeller.label([rows])[0].rows[0]] if len(rows) else ""
        entries.append((edit, DONE[edit.action], headline, None if edit.id in standing else undos[edit.id]))
    return {"html": render_template("explorer/dialogs/changes.html", view=view, entries=entries)}


@blueprint.get("/ui/dialogs/<any(merge, move):action>")
def targets(action: str) -> dict[str, str]:
    """The nearest topics to the chosen one or to the articles in `uids`, or else those that match `find`."""
    view, find = View(), request.args.get("find", "").strip()
    rows = _rows(view, view.address["topic"], request.args.get("uids", "").split())
    if find:
        hits = signals.tally(view.topics, matching(view.day, find))
        ranks = [rank for rank in np.argsort(-hits, kind="stable")[: TARGETS + 1].tolist() if hits[rank]]
        ranks = [rank for rank in ranks if (view.topics.rank[rows] != rank).any()][:TARGETS]
    else:
        ranks = nearest_topics(view.topics, rows, TARGETS)
    page = render_template("explorer/dialogs/targets.html", action=action, find=find, cards=cards(view, ranks))
    return {"html": page}


@blueprint.get("/ui/dialogs/rename")
def rename() -> dict[str, str]:
    view = View()
    topic = view.topics.describe([view.topics.find(view.address["topic"])])[0]
    return {"html": render_template("explorer/dialogs/rename.html", topic=topic, longest=edit_log.MAX_LABEL)}
