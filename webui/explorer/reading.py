"""A topic's own page, and an article's."""

from typing import Any

import numpy as np
from flask import Blueprint, render_template

from topics.errors import NotFoundError
from topics.nearest import nearest_topics
from topics.ranking import Topic
from topics.store import articles, timeline
from topics.together import why_together
from webui.context import stored_days
from webui.explorer.cards import cards, coverage, line, lines, texts
from webui.explorer.editing import DONE
from webui.explorer.listing import Paging
from webui.explorer.view import View
from webui.language import translate

blueprint = Blueprint("reading", __name__)
NEAREST = 5
TIMELINE_DAYS = 30
TEXTS_A_PAGE = 100


@blueprint.get("/topics/<topic_id>")
def topic(topic_id: str) -> str:
    view = View()
    [card] = cards(view, [view.topics.find(topic_id)])
    every = texts(view, card.topic.rows)
    paging = Paging.of(view.address, len(every), TEXTS_A_PAGE)
    return render_template(
        "explorer/topic.html",
        **_article(view, card.topic.rows[0]),
        card=card,
        lines=lines(view, every[paging.part]),
        paging=paging,
        coverage=coverage(view, card.topic),
        timeline=_timeline(view, card.topic),
        nearest=cards(view, nearest_topics(view.topics, view.topics.rows(card.topic.rank), NEAREST)),
        why=why_together(view.topics, card.topic),
        done=DONE,
    )


@blueprint.get("/articles/<uid>")
def article(uid: str) -> str:
    view = View()
    row = view.day.build.row_of.get(uid)
    if row is None or not view.day.shown[row]:
        raise NotFoundError(translate("This day has no such article."))
    rank = int(view.topics.rank[row])
    return render_template(
        "explorer/article.html",
        **_article(view, row),
        home=cards(view, [rank]) if rank >= 0 else [],
        verdict=view.topics.verdict(row) if rank < 0 else None,
        nearest=cards(view, nearest_topics(view.topics, np.array([row]), NEAREST)),
    )


def _article(view: View, row: int) -> dict[str, Any]:
    lead = line(view, row)
    with stored_days().database.read() as connection:
        body = articles.by_uid(connection, [lead.uid])[lead.uid].article.body
    paragraphs = [paragraph for paragraph in body.splitlines() if paragraph.strip()]
    return {"view": view, "address": view.address.of_cut, "lead": lead, "paragraphs": paragraphs}


def _timeline(view: View, topic: Topic) -> list[tuple[str, int, tuple[str, str] | None]]:
    """Each day of the story, with its size and the uid and title of a typical article."""
    days = sorted(topic.days)
    stop = max(sum(day <= view.span for day in days) + TIMELINE_DAYS // 4, TIMELINE_DAYS)
    days = days[:stop][-TIMELINE_DAYS:]
    with stored_days().database.read() as connection:
        found = timeline.headlines(connection, topic.story_id, days, view.day.withheld, view.config.language)
    return [(day, topic.days[day], found.get(day)) for day in days]
