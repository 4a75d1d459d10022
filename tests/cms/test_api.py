import re
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from tests.cms.newsroom import DAY, FAR, STORIES, article, ids, news, whole
from topics.store import users
from topics.store.tables import runs, tokens

TOPICS = f"/api/v1/days/{DAY}/topics"


def pages(client, address):
    while address:
        response = client.get(address)
        assert response.status_code == 200, response.json
        yield response.json
        address = (link := re.fullmatch(r'<(.*)>; rel="next"', response.headers.get("Link", ""))) and link[1]


def story_of(export, own_id):
    return next(t["story_id"] for t in export["topics"] if own_id in [one["id"] for one in t["articles"]])


def test_topics_are_the_export_at_every_cut(newsroom, client):
    newsroom.ingest(news())
    for query, options in {
        "": [],
        "height=0.05": ["--height", 0.05],
        "topics=2": ["--topics", 2],
        "kmeans=3&keep_noise=true": ["--kmeans", 3, "--keep-noise"],
    }.items():
        assert client.get(f"{TOPICS}?{query}").json == newsroom.export(*options)
    assert client.get("/api/v1/days/latest/topics").json == newsroom.export()


def test_no_cut_means_the_published_edition(newsroom, client):
    newsroom.ingest(news())
    newsroom.publish(topics=2)
    newsroom.ingest([article("ferry", 3)])
    edition = client.get(TOPICS).json
    assert (edition["cut"]["kind"], "ferry-3" in ids(edition)) == ("published", False)
    assert "ferry-3" in ids(client.get(f"{TOPICS}?height=0.5").json)
    [day] = client.get("/api/v1/days").json["days"]
    assert day == {"day": DAY, "articles": 16, "published_at": edition["cut"]["published_at"]}


def test_pages_give_everything_once(newsroom, client):
    newsroom.ingest([*news(), article("ferry", 3, "2025-06-08"), article("comet", 3, "2025-06-09")])
    everything, paged = client.get(TOPICS).json, list(pages(client, f"{TOPICS}?limit=2"))
    assert [len(page["topics"]) for page in paged] == [2, 2, 1]
    assert [topic for page in paged for topic in page["topics"]] == everything["topics"]
    assert [one for page in paged for one in page["noise"]] == everything["noise"] != []
    assert client.get(f"{TOPICS}?offset=5").json["noise"] == []
    assert client.get(f"{TOPICS}?limit=2").headers["X-Total-Count"] == "5"
    listed = [one for page in pages(client, f"/api/v1/days/{DAY}/articles?limit=5") for one in page["articles"]]
    assert sorted(one["id"] for one in listed) == ids(everything)
    days = [one["day"] for page in pages(client, "/api/v1/days?limit=2") for one in page["days"]]
    assert days == [DAY, "2025-06-09", "2025-06-08"]


def test_an_etag_holds_until_the_answer_changes(newsroom, client):
    newsroom.ingest(news())
    known = {"If-None-Match": client.get(TOPICS, headers={"Accept-Encoding": "gzip"}).headers["ETag"]}
    assert client.get(TOPICS, headers=known).status_code == 304
    newsroom.edit("rename", *whole("ferry"), label="Ferry aground")
    assert client.get(TOPICS, headers=known).status_code == 200


def test_an_article_and_a_search(newsroom, client):
    reprint = article("comet", 0, id="reprint", source="Echo", url="https://echo.test/1", published_at=f"{DAY}T09:00Z")
    newsroom.ingest([*news(), reprint])
    found = client.get(f"/api/v1/articles/{newsroom.uid('reprint')}").json
    assert (found["body"], found["day"], found["copy_of"]) == (reprint["body"], DAY, newsroom.uid("comet-0"))
    assert found["story_id"] == story_of(newsroom.export(), "comet-1")
    for words, wanted in {"MARIGOLD ferry": whole("ferry"), "准备金": whole("央行"), "zeppelin": []}.items():
        hits = client.get("/api/v1/search", query_string={"q": words}).json["articles"]
        assert [one["id"] for one in hits] == wanted[::-1]


def test_a_story_has_its_days_newest_first(newsroom, client):
    later = [article("ferry", number, "2025-06-11") for number in (3, 4)]
    newsroom.ingest([*news(), *later])
    newsroom.edit("rename", "ferry-3", "ferry-4", label="Ferry refloated")
    address = f"/api/v1/stories/{story_of(newsroom.export('--day', DAY), 'ferry-0')}"
    story = client.get(address).json
    assert story["label"] == "Ferry refloated"
    assert [(day["day"], day["size"]) for day in story["days"]] == [("2025-06-11", 2), (DAY, 3)]
    assert [page["days"][0] for page in pages(client, f"{address}?limit=1")] == story["days"]


def test_the_id_of_a_merged_story_still_resolves(newsroom, client):
    one, other = "Dam at Wexmoor cracks after tremor", "Villagers of Hollin evacuated by army buses"
    first = [article(words, number, id=f"{words[0]}{number}") for words in (one, other) for number in range(2)]
    newsroom.ingest(news() + first)
    old = {story_of(newsroom.export(), own_id) for own_id in ("D0", "V0")}
    newsroom.ingest([article(f"{one} as {other}", number, id=f"both{number}") for number in range(2, 20)])
    merged = story_of(newsroom.export(), "D0")
    assert len(old) == 2
    assert {client.get(f"/api/v1/stories/{story_id}").json["id"] for story_id in old} == {merged}


def test_nothing_betrays_what_is_withheld(newsroom, client):
    newsroom.ingest(news())
    stories = {story: story_of(newsroom.export(), f"{story}-0") for story in STORIES}
    newsroom.edit("hide", *whole("strike"))
    newsroom.withdraw("ferry", 1)
    addresses = ["/api/v1/days", TOPICS, f"/api/v1/days/{DAY}/articles", "/api/v1/search?q=comet"]
    addresses += ["/api/v1/days/latest/topics", "/api/v1/days/2025-06-11/topics", "/api/v1/days/2025-07-01/topics"]
    addresses += [f"/api/v1/stories/{story_id}" for story_id in stories.values()]

    def answers():
        return [(got.status_code, got.headers.get("ETag"), got.text) for got in map(client.get, addresses)]

    before = answers()
    newsroom.ingest([article("comet", number, "2025-06-11", embargo_until=FAR) for number in (3, 4)])
    assert answers() == before
    assert not re.search("strike|ferry-1", str(before))
    assert client.get("/api/v1/days").json["days"] == [{"day": DAY, "articles": 12, "published_at": None}]
    assert client.get("/health").json["latest_day"] == DAY
    for own_id in ("strike-0", "ferry-1", "comet-3"):
        assert client.get(f"/api/v1/articles/{newsroom.uid(own_id)}").text == client.get("/api/v1/articles/a-0").text
    newsroom.end_embargoes()
    assert ids(client.get("/api/v1/days/latest/topics").json) == ["comet-3", "comet-4"]


def test_a_late_arrival_in_a_hidden_story_is_counted_nowhere(newsroom, client):
    newsroom.ingest(news())
    newsroom.edit("hide", *whole("strike"))
    newsroom.ingest([article("strike", 3), article("strike", 4, "2025-06-11"), article("strike", 5, "2025-06-11")])
    assert client.get("/api/v1/days").json["days"][1]["articles"] == 13
    [topic] = client.get("/api/v1/days/2025-06-11/topics").json["topics"]
    assert topic["days"] == [{"day": "2025-06-11", "size": 2}]


def test_bad_requests_get_json_that_names_the_cause(newsroom, client):
    newsroom.ingest(news())
    for address, status, cause in [
        (f"{TOPICS}?height=1&topics=2", 400, "one of"),
        (f"{TOPICS}?height=nan", 400, "height"),
        (f"{TOPICS}?topics=0", 400, "topics"),
        (f"{TOPICS}?heigth=1", 400, "heigth"),
        (f"{TOPICS}?limit=1&limit=2", 400, "more than once"),
        ("/api/v1/search", 400, "q"),
        ("/api/v1/days/yesterday/topics", 404, "YYYY-MM-DD"),
        ("/api/v1/stories/s-%00", 404, "no such story"),
        ("/api/v1/articles/%00", 404, "no such article"),
        ("/api/v1/nothing", 404, "nothing"),
    ]:
        response = client.get(address)
        assert (response.status_code, response.json["error"]["status"]) == (status, status)
        assert cause in response.json["error"]["message"]


def test_a_token_reads_the_api_until_it_is_removed(newsroom, client, cli):
    newsroom.ingest(news())
    with newsroom.database.write() as connection:
        users.add(connection, users.User("ana", "editor", users.hashed("a long fictional password")))
    token = cli("token", "add", "cms").stdout.strip()
    bearer = {"Authorization": f"Bearer {token}"}
    for headers, status in (({}, 401), ({"Authorization": "Bearer x"}, 401), (bearer, 200)):
        assert client.get(TOPICS, headers=headers).status_code == status
    assert client.get("/deliveries", headers=bearer).status_code == 302
    assert cli("token", "list").stdout.startswith("cms\t")
    with newsroom.database.read() as connection:
        assert token[3:] not in str(connection.execute(tokens.select()).all())
    assert "already" in cli("token", "add", "cms", status=1).stderr
    cli("token", "remove", "cms")
    assert client.get(TOPICS, headers=bearer).status_code == 401
    assert "no token" in cli("token", "remove", "cms", status=1).stderr


def test_health_follows_the_ingest(newsroom, client, jsonl):
    def health():
        response = client.get("/health")
        return response.status_code, response.json["status"], response.json.get("stale")

    assert health() == (503, "stale", "never")
    newsroom.ingest(news())
    assert health() == (200, "ok", None)
    with newsroom.database.write() as connection:
        connection.execute(runs.update().values(started_at=datetime.now(UTC) - timedelta(hours=27)))
    assert health() == (503, "stale", "overdue")
    newsroom.cli("ingest", "missing.jsonl", status=1)
    assert health() == (503, "stale", "failed")
    newsroom.ingest()
    assert health() == (200, "ok", None)  # a file that was named once is not waited for
    newsroom.configure(sources=["missing-folder", str(jsonl(news()))])
    newsroom.cli("ingest", status=3)
    assert health() == (200, "degraded", None)
    with newsroom.database.write() as connection:
        connection.execute(sa.text("DROP TABLE runs"))
    assert health() == (503, "down", None)


@pytest.mark.parametrize("address", ["/api/v1/days/latest/topics?limit=1", "/api/v1/openapi.json"])
def test_links_keep_the_path_prefix(sample_url, start_app, address):
    response = start_app().test_client().get(address, base_url="http://localhost/news")
    assert "/news" in response.headers.get("Link", str(response.json.get("servers")))
