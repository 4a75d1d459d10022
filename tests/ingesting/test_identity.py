"""Repeats, corrections, versions and look-alikes."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.identity import Register, canonical
from tests.news import BRIDGE, NURSES, UNRELATED, articles, everything, parsed, small_stories
from topics.article import Article
from topics.store import days

LINK = "https://news.example/bridge"


@pytest.fixture
def ingest(cli, jsonl, database_url):
    """Ingest each batch in a run of its own, and give the articles of 4 March."""

    def run(*batches):
        for rows in batches:
            cli("ingest", jsonl([{"published_at": "2025-03-04T08:00:00Z"} | row for row in rows]), "--method", "tfidf")
        return everything(parsed(cli("export", "--day", "2025-03-04")))

    return run


def test_the_same_file_twice(cli, jsonl, database_url):
    rows = [*small_stories(), {"title": UNRELATED[0]}, {"title": UNRELATED[0]}]
    path = jsonl(rows)
    assert f"{len(rows)} new" in cli("ingest", path).stderr
    before = cli("export", "--day", "2025-03-04").stdout
    assert cli("ingest", path).stderr == "0 read, 0 new, 1 source unchanged\n"
    assert cli("ingest", jsonl(rows[::-1])).stderr == f"{len(rows)} read, 0 new, 2 undated\n"
    assert cli("export", "--day", "2025-03-04").stdout == before


def test_late_articles_embed_themselves_and_rebuild_their_day_alone(cli, jsonl, database_url):
    cli("ingest", jsonl(small_stories() + articles(NURSES, "n", "2025-03-05")))
    assert cli("ingest", jsonl(articles(BRIDGE, "B"))).stderr == "5 read, 5 new, 5 embedded; built 2025-03-04\n"


@pytest.mark.parametrize("sources", [("A", "B"), ("", "")])
def test_two_sources_that_both_have_id_1(ingest, sources):
    found = ingest(*([{"id": 1, "source": s, "title": t}] for s, t in zip(sources, UNRELATED, strict=False)))
    assert [article["id"] for article in found] == ["1", "1"]
    assert found[0]["uid"] != found[1]["uid"]


def test_a_corrected_headline_under_a_new_guid(ingest):
    first = {"id": "1", "url": LINK, "title": "Ten hurt as ship hits harbour bridge"}
    [before] = ingest([first])
    correction = {"id": "2", "url": LINK, "title": "Twelve hurt as ship hits harbour bridge"}
    [after] = ingest([correction | {"published_at": "2025-03-05T01:00:00Z"}], [first])
    assert (after["uid"], after["title"]) == (before["uid"], correction["title"])


@pytest.mark.parametrize("links", [True, False])
def test_one_guid_on_ten_items(ingest, links):
    rows = [{"id": "x", "title": f"Item {n}", "url": f"{LINK}/{n}" if links else None} for n in range(10)]
    assert len(ingest(rows, rows[::-1])) == 10


def test_one_guid_on_ten_items_that_come_one_at_a_time(ingest):
    assert len(ingest(*([row | {"id": "x", "source": "A"}] for row in small_stories()[:30:3]))) == 10


def test_two_items_that_link_to_one_page(ingest):
    rows = [{"url": LINK, "title": title} for title in UNRELATED[:3]]
    assert len(ingest(rows[:2])) == 2
    assert len(ingest(rows[2:])) == 3


def test_a_page_that_is_new_each_day(ingest, cli):
    page = {"id": LINK, "url": LINK}
    assert len(ingest([page | {"title": "Harbour shipping forecast, 4 March"}])) == 1
    [kept] = ingest([page | {"title": "Harbour shipping forecast, 5 March", "published_at": "2025-03-05T08:00:00Z"}])
    assert kept["title"].endswith("4 March")
    assert parsed(cli("export"))["day"] == "2025-03-05"


def test_one_link_in_two_feeds(ingest):
    tracked = "http://www.news.example/bridge/?utm_source=rss&fbclid=1#top"
    [one] = ingest([{"url": LINK, "title": BRIDGE[0], "source": "A"}], [{"url": tracked, "title": BRIDGE[0]}])
    assert (one["url"], one["source"]) == (LINK, "A")


def test_parameters_that_name_a_page_are_kept():
    assert canonical(f"{LINK}?b=2&id=1&utm_medium=x") == canonical(f"{LINK}?id=1&b=2") != canonical(f"{LINK}?id=2&b=2")


def test_embargo_version_and_withdrawal(ingest, cli, monkeypatch):
    end = datetime.now(UTC) + timedelta(hours=1)
    item = {"id": "urn:wire:1", "title": "Zanzibar ferry hits harbour bridge", "embargo_until": end.isoformat()}
    assert len(ingest(articles(BRIDGE), [item | {"version": 1}])) == 5
    assert "zanzibar" not in cli("export").stdout.lower()
    assert parsed(cli("export"))["topics"][0]["days"] == [{"day": "2025-03-04", "size": 5}]

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return end + timedelta(seconds=1)

    monkeypatch.setattr(days, "datetime", Later)
    assert item["title"] in cli("export").stdout
    found = ingest([{"id": item["id"], "title": "Quite other words", "version": 3}], [item | {"version": 2}])
    assert [article["title"] for article in found if article["id"] == item["id"]] == ["Quite other words"]
    assert len(ingest([{"id": item["id"], "withdrawn": True, "source": "Desk"}], [item | {"version": 3}])) == 5


def test_a_withdrawal_that_overtakes_its_article(ingest):
    withdrawal = {"id": "urn:wire:1", "withdrawn": True, "version": 2}
    found = ingest(articles(NURSES), [withdrawal], [{"id": "urn:wire:1", "title": BRIDGE[0], "version": 1}])
    assert len(found) == 3


def test_withdrawing_a_days_only_article_leaves_an_empty_day(ingest):
    assert ingest([{"id": "1", "title": BRIDGE[0]}], [{"id": "1", "withdrawn": True}]) == []


ARRIVALS = st.lists(
    st.builds(
        Article,
        title=st.sampled_from(BRIDGE[:2] + UNRELATED[:2]),
        id=st.sampled_from([None, "1", "2"]),
        url=st.sampled_from([None, LINK, f"{LINK}?utm_source=x", f"{LINK}/2"]),
        source=st.sampled_from(["A", "B"]),
    ),
    max_size=12,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(ARRIVALS, ARRIVALS)
def test_reading_again_changes_nothing(first, second):
    register = Register(datetime.now(UTC))
    register.admit(first)
    register.admit(second)
    before = dict(register.filed)
    register.admit(first)
    register.admit(second)
    assert register.filed == before
