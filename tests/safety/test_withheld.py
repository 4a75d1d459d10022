"""No page or answer that a viewer can get has a word of an embargoed, withdrawn or hidden article."""

import pytest

from tests.cms.newsroom import DAY, FAR, Newsroom, article, news
from tests.safety.serving import sign_in

SECRET = "Zqxembargo Zqxwithdrawn Zqxhidden"
EARLIER = "2025-06-09"


def withheld(word, day):
    """One in a running story, a topic of two, and one that stands alone."""
    rows = [article("ferry", 7, day), *(article(f"{word} merger of {word} mills", n, day) for n in (1, 2))]
    rows.append(article(f"{word} lighthouse sold", 3, day))
    marked = {"source": f"{word} Times", "section": word, "url": None}
    return [
        row | marked | {"id": f"{word}{day}{n}", "title": f"{word} {row['title']}", "body": f"{word} {row['body']}"}
        for n, row in enumerate(rows)
    ]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_viewer_sees_nothing_that_is_withheld(database, cli, jsonl, make_app, add_user):
    newsroom = Newsroom(database, cli, jsonl)
    embargoed, withdrawn, hidden = (withheld(word, EARLIER) + withheld(word, DAY) for word in SECRET.split())
    earlier = [row | {"id": f"old-{row['id']}", "title": f"{row['title']} early"} for row in news(EARLIER)]
    newsroom.ingest(earlier + news() + [row | {"embargo_until": FAR} for row in embargoed] + withdrawn + hidden)
    newsroom.publish()
    topics = [topic["id"] for topic in newsroom.export()["topics"]]
    newsroom.edit("hide", *(row["id"] for row in hidden))
    newsroom.ingest([{"id": row["id"], "source": row["source"], "withdrawn": True} for row in withdrawn])
    uids = [newsroom.uid(row["id"]) for row in embargoed + withdrawn + hidden]
    stories = [topic["story_id"] for topic in newsroom.export()["topics"]]

    pages = ["/?", "/briefing?", "/ui/download?", "/ui/view?show=standalone&", "/ui/dialogs/publish?"]
    pages += ["/ui/dialogs/changes?", "/ui/view?q=ferry&", f"/ui/view?topic={topics[0]}&whole=1&"]
    pages += [f"/topics/{topic}?" for topic in topics] + [f"/articles/{newsroom.uid('lone')}?"]
    cuts = ["cut=suggested", "edition=1", "topics=2&noise=1", "kmeans=3"]
    addresses = [f"{page}day={DAY}&{cut}" for page in pages for cut in cuts]
    addresses += [f"/ui/diagnostics/{DAY}/{figure}" for figure in ("map", "kmeans", "dbscan", "silhouettes")]
    addresses += ["/diagnostics", "/sources", "/deliveries", "/health", f"/api/v1/days/{DAY}/articles"]
    addresses += [f"/api/v1/stories/{story}" for story in stories]
    absent = [
        f"{page}/{uid}{query}"
        for uid in uids
        for page, query in [("/articles", "?edition=1"), ("/api/v1/articles", "")]
    ]

    add_user("wall", "--role", "viewer")
    sign_in(client := make_app().test_client(), "wall")
    assert "Marigold" in client.get("/").text
    for address in addresses + absent:
        answer = client.get(address)
        assert answer.status_code == 404 if address in absent else answer.status_code < 500, address
        assert "zqx" not in answer.text.lower(), address
        assert address in absent or not [uid for uid in uids if uid in answer.text], address


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(("role", "is_listed"), [("viewer", False), ("editor", True)])
def test_only_editors_learn_of_a_wholly_embargoed_day(database, cli, jsonl, make_app, add_user, role, is_listed):
    newsroom = Newsroom(database, cli, jsonl)
    newsroom.ingest(news(EARLIER) + [row | {"embargo_until": FAR} for row in withheld("Zqxembargo", DAY)])
    add_user("ann", "--role", role)
    sign_in(client := make_app().test_client(), "ann")
    for page in ("/", "/diagnostics"):
        answer = client.get(page)
        assert answer.status_code == 200 and (DAY in answer.text) == is_listed, page
