"""Publishing a day's edition, and how the day has moved on since."""

from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa
from flask import Blueprint, abort, render_template, request

from topics import deliveries
from topics.build import LAST_24_HOURS
from topics.cut import Cut
from topics.deliveries.place import places
from topics.edits import in_force
from topics.errors import NewstreeError
from topics.store import editions
from topics.store import edits as edit_log
from topics.store.tables import builds
from webui.context import editor_name, stored_days
from webui.deliveries import send_soon
from webui.explorer.cards import cards
from webui.explorer.shortlist import Shortlist
from webui.explorer.view import View
from webui.language import translate

blueprint = Blueprint("publishing", __name__)


@dataclass(frozen=True)
class Standing:
    """What the working copy has that the edition lacks."""

    editor: str
    at: datetime
    articles: int
    changes: int
    other_cut: bool

    @property
    def is_behind(self) -> bool:
        return bool(self.articles or self.changes or self.other_cut)


def standing(connection: sa.Connection, view: View) -> Standing | None:
    if not (edition := view.edition):
        return None
    day = view.day
    built_at = connection.execute(sa.select(builds.c.built_at).where(builds.c.id == edition.build_id)).scalar_one()
    log = edit_log.log(connection, view.span, view.span)
    then = {edit.id for edit in in_force([edit for edit in log if edit.id <= edition.last_edit])}
    return Standing(
        editor=edition.editor,
        at=edition.at,
        articles=int((day.shown & (day.build.first_seen > built_at.timestamp())).sum()),
        changes=len(then ^ {edit.id for edit in in_force(log)}),
        other_cut=_by_height(view, view.cut) != _by_height(view, edition.cut),
    )


def _by_height(view: View, cut: Cut) -> Cut:
    if cut.kmeans or cut.height is not None:
        return cut
    return replace(cut, topics=None, height=view.topics.height if cut.topics else view.day.build.suggested)


@blueprint.get("/ui/dialogs/publish")
def preview() -> dict[str, str]:
    view, public = View(), View(public=True)
    if view.cut.topics:  # the edition keeps the editor's height, at which embargoed topics are missing
        public.shortlist = Shortlist(public.day, _by_height(view, view.cut), public.narrowing, view.config)
        public.topics = public.shortlist.topics
    days = [span.span for span in stored_days().spans() if span.span != LAST_24_HOURS]
    page = render_template(
        "explorer/dialogs/publish.html",
        view=view,
        public=public,
        build=request.args.get("build", view.day.build_id, int),
        leading=cards(public, range(min(len(public.topics), 5))),
        days=[day for day in days if (view.day.first_day or "") <= day][-2:][::-1],
        deliveries=len(places(view.config)),
    )
    return {"html": page}


@blueprint.post("/ui/publish")
def publish() -> dict[str, str]:
    """`build` is the build that the editor was looking at."""
    days, view = stored_days(), View()
    if view.span == LAST_24_HOURS or view.day.edition:
        raise NewstreeError(translate("An edition is published from a day’s working copy."))
    if request.args.get("build", type=int) != view.day.build_id:
        abort(409, translate("Newer articles have just arrived. Look at the day again, then publish."))
    with days.database.write() as connection:
        editions.publish(connection, view.day, view.cut, editor_name())
    deliveries.deliver(days, view.span, "publish")
    if days.config.deliveries:
        send_soon(days)
    return {"message": translate("Published. The export now gives this edition.")}
