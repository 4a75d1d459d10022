"""Editors' changes and editions hold while the news moves on."""

import threading
from datetime import UTC, datetime, timedelta

import pytest

from ingest import job
from tests.cms.newsroom import DAY, FAR, article, ids, news, whole
from tests.news import small_stories, topic_of
from topics.store import articles, timeline, upkeep

BEFORE, AFTER = "2025-06-09", "2025-06-11"


@pytest.fixture
def post(newsroom, start_app):
    """Do something as an editor, and wait for the deliveries that it starts."""

    def post(address, **change):
        app, running = start_app(), set(threading.enumerate())
        app.config["WTF_CSRF_ENABLED"] = False
        answer = app.test_client().post(address, json=change)
        assert answer.status_code == 200, answer.text
        for thread in set(threading.enumerate()) - running:
            thread.join(30)
        return answer.json

    return post


def test_a_hide_that_is_redone_reaches_the_edition_and_the_cms(newsroom, hook, post):
    newsroom.configure(hook.place | {"when": "publish"})
    newsroom.ingest(news())
    hide = post(f"/ui/edits?day={DAY}", action="hide", uids=[newsroom.uid("lone")])["id"]
    post(f"/ui/edits/{hide}/undo?day={DAY}")
    post(f"/ui/publish?day={DAY}&build={newsroom.days.open(DAY).build_id}")
    assert "lone" in ids(hook.last)
    post(f"/ui/edits/{hide}/redo?day={DAY}")
    assert "lone" not in ids(newsroom.export())
    assert [one["id"] for one in hook.last["removed"]] == ["lone"]


def test_a_story_hidden_during_an_ingest_stays_hidden(newsroom, post, monkeypatch):
    newsroom.ingest(news())
    build, strike = job._build, topic_of(newsroom.export(), "strike-0")["id"]

    def hide_and_build(*arguments):
        post(f"/ui/edits?day={DAY}", action="hide", topic=strike)
        build(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(job, "_build", hide_and_build)
        newsroom.ingest([article("strike", 3)])
    newsroom.ingest([article("strike", 4)])
    assert not [own_id for own_id in ids(newsroom.export()) if own_id.startswith("strike")]


def test_hiding_one_article_of_the_last_24_hours_does_not_hide_the_rest_of_its_day(newsroom, post):
    now = datetime.now(UTC)
    newsroom.configure(timezone=f"Etc/GMT{(now.hour - 7 + 11) % 24 - 11:+d}")  # where it is 7 in the morning

    def recent(story, number, hours):
        return article(story, number, published_at=(now - timedelta(hours=hours)).isoformat())

    evening = [recent(story, number, 12) for story in ("ferry", "comet", "budget") for number in range(3)]
    newsroom.ingest([*evening, recent("ferry", 3, 2), recent("comet", 3, 2), recent("budget", 3, 2)])
    post("/ui/edits?day=last24", action="hide", uids=[newsroom.uid("ferry-3")])
    newsroom.ingest([recent("ferry", number, 1) for number in (4, 5)])
    assert ids(newsroom.export()) == ["budget-3", "comet-3", "ferry-4", "ferry-5"]


def test_a_late_reprint_of_a_hidden_article_is_not_in_the_storys_history(newsroom):
    newsroom.ingest(news(BEFORE)[3:] + [article("ferry", number, BEFORE, id=f"old{number}") for number in range(2)])
    newsroom.ingest([article("ferry", number) for number in range(3, 6)] + [article("comet", n) for n in (3, 4)])
    newsroom.edit("hide", "old0")
    reprints = [{"id": name, "source": name, "url": None} for name in ("Echo", "Mirror")]
    newsroom.ingest([article("ferry", 0, BEFORE) | reprint for reprint in reprints])
    ferry = topic_of(newsroom.export(), "ferry-3")
    assert ferry["days"] == [{"day": BEFORE, "size": 1}, {"day": DAY, "size": 3}]
    with newsroom.database.read() as connection:
        assert timeline.headlines(connection, ferry["story_id"], [BEFORE], (), "en")[BEFORE][0] == newsroom.uid("old1")


def test_an_edition_keeps_its_stories_history_and_loses_only_what_is_withheld(newsroom):
    def told(stories, day, numbers):
        return [article(story, number, day) | {"url": None} for story in stories for number in numbers]

    newsroom.ingest(told(["ferry", "comet"], BEFORE, (5, 6, 7)) + news())
    working = newsroom.export()
    newsroom.publish()
    edition = newsroom.export()
    assert edition["topics"] == working["topics"]
    assert topic_of(edition, "ferry-0")["days"] == [{"day": BEFORE, "size": 3}, {"day": DAY, "size": 3}]

    newsroom.ingest(told(["ferry"], DAY, (3, 4)) + told(["budget"], BEFORE, (5, 6)) + told(["strike"], AFTER, (5, 6)))
    newsroom.cli("rebuild")
    assert newsroom.export("--day", DAY) == edition
    newsroom.withdraw("ferry", 5)
    newsroom.edit("hide", "ferry-6", "ferry-0")
    days = topic_of(newsroom.export("--day", DAY), "ferry-1")["days"]
    assert days == [{"day": BEFORE, "size": 1}, {"day": DAY, "size": 2}]
    newsroom.cli("prune", "--before", DAY)
    assert topic_of(newsroom.export("--day", DAY), "comet-0") == topic_of(edition, "comet-0")
    newsroom.cli("prune", "--before", AFTER)


def test_pruning_brings_nothing_back_to_the_last_24_hours(newsroom):
    now = datetime.now(UTC)
    old = [row | {"published_at": (now - timedelta(hours=23, minutes=50)).isoformat()} for row in news()]
    newsroom.ingest([*old, article("comet", 3, published_at=now.isoformat())])
    newsroom.edit("hide", *whole("strike"))
    assert newsroom.days.open("last24").shown.sum() == len(old) - 2
    upkeep.prune(newsroom.database, now.date().isoformat())
    with newsroom.database.read() as connection:
        left = articles.count_on(connection, "0000", "9999")
    assert newsroom.days.open("last24").shown.sum() <= left
    assert "strike-0" not in ids(newsroom.export("--day", "last24"))


def test_the_publish_dialog_counts_the_topics_that_go_out(newsroom, client, post):
    rows = small_stories()
    newsroom.ingest([row | {"embargo_until": FAR} if row["id"] < "k" else row for row in rows])
    day = "2025-03-04"
    dialog = client.get(f"/ui/dialogs/publish?day={day}&topics=8").json["html"]
    post(f"/ui/publish?day={day}&topics=8&build={newsroom.days.open(day).build_id}")
    assert (count := len(newsroom.export()["topics"])) < 8
    assert f"edition: {count} topics" in dialog
