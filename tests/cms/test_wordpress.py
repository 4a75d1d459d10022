import copy
import html

import pytest

from tests.cms.newsroom import FAR, STORIES, article, news, whole
from topics.deliveries import send_due


@pytest.fixture
def publish(newsroom, wordpress):
    newsroom.configure(wordpress.place)
    newsroom.ingest(news())

    def publish(**cut):
        newsroom.publish(**cut)
        return send_due(newsroom.days)

    return publish


def link(story, number):
    return article(story, number)["url"]


def test_the_top_ten_become_drafts_on_publish_only(newsroom, wordpress, publish):
    more = [" ".join(f"{word}{letter * 3}" for word in ("mor", "tal", "ven", "kip", "sol")) for letter in "abcdefg"]
    newsroom.ingest([article(words, number) for words in more for number in range(2)])
    assert (len(newsroom.export()["topics"]), wordpress.calls) == (12, 0)
    assert publish() == []
    posts = wordpress.posts.values()
    assert [post["title"]["raw"] for post in posts] == [topic["label"] for topic in newsroom.export()["topics"][:10]]
    assert {post["status"] for post in posts} == {"draft"}


def test_pinned_topics_take_their_place(newsroom, wordpress, publish):
    newsroom.edit("pin", *whole("comet"))
    publish()
    assert [STORIES["comet"] in post["title"]["raw"] for post in wordpress.posts.values()] == [True]
    newsroom.edit("hide", *whole("comet"))
    assert (send_due(newsroom.days), wordpress.posts) == ([], {})


def test_a_draft_is_updated_in_place(newsroom, wordpress, publish):
    publish()
    before = copy.deepcopy(wordpress.posts)
    newsroom.ingest([article("ferry", 3)])
    newsroom.edit("rename", *whole("ferry"), label="Ferry aground")
    publish()
    ferry = wordpress.about(link("ferry", 3))
    assert ferry["title"]["raw"] == "Ferry aground"
    assert link("ferry", 0) in before[ferry["id"]]["content"]["raw"]
    settled = copy.deepcopy(wordpress.posts)
    publish()
    assert wordpress.posts == settled
    publish(topics=2)
    publish()
    assert wordpress.posts.keys() == before.keys()


def test_what_an_editor_has_touched_is_left_alone(newsroom, wordpress, publish):
    publish()
    wordpress.save(wordpress.about("Marigold"), status="publish")
    wordpress.save(wordpress.about("Tarnside"), title="Our own headline")
    wordpress.save(wordpress.about("Velmont"), categories=[4])
    wordpress.save(wordpress.about("Oxcombe"), status="trash")
    del wordpress.posts[wordpress.about("云浦")["id"]]
    before = copy.deepcopy(wordpress.posts)
    for number, wordpress.may_edit_published in ((3, True), (4, False)):
        newsroom.ingest([article(story, number) for story in STORIES])
        assert publish() == []
        assert wordpress.posts == before


def test_a_lost_answer_neither_duplicates_nor_strands_a_draft(newsroom, wordpress, publish):
    newsroom.edit("pin", *whole("ferry"))
    for label in ("Created [live]", "Updated [live]"):
        newsroom.edit("rename", *whole("ferry"), label=f"Lost: {label}")
        wordpress.loses_answers = True
        assert "504" in publish()[0]
        wordpress.loses_answers = False
        newsroom.edit("rename", *whole("ferry"), label=label)
        assert publish() == []
        assert [html.unescape(post["title"]["raw"]) for post in wordpress.posts.values()] == [label]


def test_a_withdrawal_reaches_drafts_even_those_that_have_left_the_edition(newsroom, wordpress, publish):
    publish()
    newsroom.edit("pin", *whole("comet"))
    publish()
    for story in ("comet", "ferry"):
        title = wordpress.about(link(story, 0))["title"]["raw"]
        newsroom.withdraw(story, lead := int(title[-1]))
        assert title not in str(wordpress.posts)
        assert wordpress.about(link(story, (lead + 1) % 3))


def test_a_withdrawal_from_a_published_post_is_reported_once(newsroom, wordpress, publish):
    publish()
    post = copy.deepcopy(wordpress.save(wordpress.about("Marigold"), status="publish"))
    assert f"post {post['id']} is in an editor's hands" in newsroom.withdraw("ferry", 1, status=3).stderr
    newsroom.ingest()
    assert wordpress.about("Marigold") == post


def test_a_topic_under_embargo_leaves_and_comes_back(newsroom, wordpress, publish):
    publish()
    newsroom.ingest([article("comet", number, version=2, embargo_until=FAR) for number in range(3)])
    assert "Velmont" not in str(wordpress.posts)
    newsroom.end_embargoes()
    newsroom.ingest()
    assert wordpress.about("Velmont")["status"] == "draft"


def test_text_stays_text(newsroom, wordpress, publish):
    newsroom.ingest([article("ferry", 3, url='https://outlet.test/"onclick="x', source="[embed] & Co")])
    newsroom.edit("rename", *whole("ferry"), label="<script>1</script> [gallery]")
    publish()
    post = wordpress.about("Marigold")
    assert html.unescape(post["title"]["raw"]) == "<script>1</script> [gallery]"
    assert not any(markup in post["title"]["raw"] + post["content"]["raw"] for markup in ("<script", "[", '"onclick'))


@pytest.mark.parametrize("ending", ["/", "/wp-json/wp/v2/posts", "/?rest_route=/"])
def test_a_site_may_be_named_in_any_usual_way(newsroom, wordpress, publish, ending):
    newsroom.configure(wordpress.place | {"to": wordpress.url + ending})
    send_due(newsroom.days)
    assert (publish(), len(wordpress.posts)) == ([], 5)


def test_a_wrong_password_is_named_and_nothing_is_lost(newsroom, wordpress, publish, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("WP_PASSWORD", "wrong")
        assert "401 Unauthorized (incorrect_password)" in publish()[0]
    newsroom.ingest()
    assert len(wordpress.posts) == 5
