"""The day on a sheet of paper, or as text to paste. It gets passed around, so it has nothing under embargo."""

import textwrap

from flask import Blueprint, render_template

from topics.store import articles
from webui.context import listed_spans, may_edit, stored_days
from webui.explorer.cards import cards, coverage, line
from webui.explorer.view import View

blueprint = Blueprint("briefing", __name__)
LEADING, IN_BRIEF = 10, 5
SUMMARY_CHARACTERS = 230
BRIEFS = {"rising": "Rising", "new": "Also new", "missed": "Not covered"}


@blueprint.get("/briefing")
def page() -> str:
    if not listed_spans():
        return render_template("explorer/welcome.html", runs=[])
    view = View(public=True)
    leading = cards(view, view.shortlist.ranks("topics")[:LEADING])
    leads = [line(view, card.topic.rows[0]) for card in leading]
    with stored_days().database.read() as connection:
        stored = articles.by_uid(connection, [lead.uid for lead in leads])
    stories = [
        (card, lead, _summary(stored[lead.uid].article.body), [name for name, _ in coverage(view, card.topic) if name])
        for card, lead in zip(leading, leads, strict=True)
    ]
    told = {card.topic.rank for card in leading}
    briefs = {}
    for tab, heading in BRIEFS.items():
        ranks = [rank for rank in view.shortlist.ranks(tab).tolist() if tab != "new" or rank not in told]
        if ranks:
            briefs[heading] = cards(view, ranks[:IN_BRIEF])
    context = {"view": view, "address": view.address.of_cut, "stories": stories, "briefs": briefs}
    return render_template(
        "explorer/briefing.html",
        text=render_template("explorer/briefing.txt", **context),
        left_out=int(View().embargoed.sum()) if may_edit() else 0,
        **context,
    )


def _summary(body: str) -> str:
    opening = textwrap.wrap(" ".join(body[: 3 * SUMMARY_CHARACTERS].split()), SUMMARY_CHARACTERS)
    return "".join(opening[:1]) + ("…" if len(opening) > 1 else "")
