"""Days on which clustering tools are known to go wrong."""

import json
import random
import tracemalloc

import numpy as np
import pytest

from tests.news import BRIDGE, NURSES, UNRELATED, articles, big_story, everything, groups, kinds, parsed, small_stories
from topics.config import Config
from topics.store.days import Days

METHODS = ["hybrid", "sentence", "tfidf"]
every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture
def cluster(cli, jsonl):
    return lambda rows, *options: parsed(cli("cluster", jsonl(rows), *options))


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize(
    "cut", [(), ("--topics", 9), ("--topics", 9, "--keep-noise"), ("--kmeans", 9), ("--height", 0)]
)
@pytest.mark.parametrize("method", ["hybrid", "tfidf"])
def test_tiny_day(cluster, count, cut, method):
    export = cluster(articles((BRIDGE[:2] + UNRELATED)[:count]), "--method", method, *cut)
    assert sorted(article["id"] for article in everything(export)) == list(map(str, range(count)))


@pytest.mark.parametrize("linkage", ["average", "single", "complete", "ward"])
def test_classic_linkages_find_the_stories(cluster, linkage):
    assert len(everything(cluster(articles(BRIDGE[:1]), "--linkage", linkage))) == 1
    export = cluster(articles(BRIDGE, "b") + articles(NURSES, "n") + articles(UNRELATED), "--linkage", linkage)
    assert groups(export) == [["b0", "b1", "b2", "b3", "b4"], ["n0", "n1", "n2"]]


@every_method
def test_five_articles_on_one_event(cluster, method):
    assert groups(cluster(articles(BRIDGE), "--method", method)) == [list("01234")]


@every_method
def test_five_unrelated_articles(cluster, method):
    assert kinds(cluster(articles(UNRELATED), "--method", method)) == dict.fromkeys("01234", "standalone")


@every_method
def test_small_stories_survive_beside_a_big_one(cluster, method):
    rows = small_stories() + big_story(100)
    expected = [sorted(row["id"] for row in rows if row["id"][0] == story) for story in {row["id"][0] for row in rows}]
    assert groups(cluster(rows, "--method", method)) == sorted(expected)


@every_method
def test_identical_articles(cluster, method):
    [topic] = cluster([{"title": BRIDGE[0]}] * 1200, "--method", method)["topics"]
    assert (topic["size"], topic["label"]) == (1200, BRIDGE[0])


@pytest.mark.parametrize(("method", "body"), [("hybrid", ". ".join(BRIDGE)), ("tfidf", "")], ids=["long", "bare"])
def test_twenty_thousand_near_copies(cluster, method, body):
    rows = [{"id": n, "title": f"{BRIDGE[0]} ({n})", "body": body and f"{body}. Copy {n}."} for n in range(20_000)]
    tracemalloc.start()
    export = cluster(rows, "--method", method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [topic["size"] for topic in export["topics"]] == [20_000]
    assert peak < 500e6  # a matrix of all pairs would take 1.6 GB


@pytest.mark.parametrize(("title", "kind"), [(UNRELATED[0], None), ("Your daily horoscope for Tuesday", "filler")])
def test_fifty_copies_get_one_verdict(cluster, title, kind):
    export = cluster(articles([title] * 50, "C") + small_stories())
    assert {kinds(export).get(f"C{number}") for number in range(50)} == {kind}
    assert (sorted(f"C{number}" for number in range(50)) in groups(export)) == (kind is None)


def test_order_and_number_of_ingests_do_not_matter(cli, cluster, jsonl, sample_files, database_url):
    rows = [json.loads(line) for line in sample_files[-1].read_text().splitlines()]
    expected = cluster(rows)
    random.Random(0).shuffle(rows)
    assert cluster(rows) == expected
    for start in range(3):
        cli("ingest", jsonl(rows[start::3]))
    export = parsed(cli("export"))
    assert (groups(export), kinds(export)) == (groups(expected), kinds(expected))
    assert [topic["label"] for topic in export["topics"]] == [topic["label"] for topic in expected["topics"]]


@every_method
@pytest.mark.parametrize(
    "titles", [["🎉🎉", "🔥", "🎉🎉"], ["the of and", "it is", "a"], ["alpha", "beta", "gamma"], ["?", "!", "…"]]
)
def test_articles_with_no_words_to_go_on(cli, jsonl, database, method, titles):
    cli("ingest", jsonl(articles(titles)), "--method", method)
    export = parsed(cli("export", "--keep-noise"))
    assert len(everything(export)) == 3
    assert all(topic["label"].strip() for topic in export["topics"])
    day = Days(database, Config()).open("2025-03-04")
    assert np.isfinite(day.build.gaps).all()
    assert (day.build.gaps >= 0).all()
    assert (day.geometry().distances >= 0).all()
    assert len(everything(parsed(cli("export", "--kmeans", 2)))) == 3


def test_a_cut_exactly_at_a_merge_height_takes_the_merge(cli, jsonl, database):
    twins = ["red fox runs", "red fox sleeps", "blue whale dives", "blue whale sings"]
    cli("ingest", jsonl(articles(twins)), "--method", "tfidf", "--linkage", "average")
    gaps = sorted(Days(database, Config()).open("2025-03-04").build.gaps.tolist())
    assert gaps[0] == gaps[1]
    assert groups(parsed(cli("export", "--height", gaps[0]))) == [["0", "1"], ["2", "3"]]
    assert groups(parsed(cli("export", "--height", gaps[0] - 1e-6))) == []
    by_number = parsed(cli("export", "--topics", 2))
    assert parsed(cli("export", "--height", by_number["cut"]["height"]))["topics"] == by_number["topics"]


@every_method
def test_chinese(cluster, method):
    titles = ["央行宣布下调存款准备金率", "央行今日下调存款准备金率"]
    [topic] = cluster(articles(titles), "--method", method)["topics"]
    assert topic["label"] in titles
    assert any("准备金" in keyword for keyword in topic["keywords"])


@pytest.mark.parametrize(
    "pair",
    [
        ["Physicians walk out demanding higher wages", "Doctors strike for better pay"],
        ["Prime minister quits after losing confidence vote", "Premier resigns as parliament topples government"],
        ["Earthquake kills 40 in northern Japan", "日本北部发生地震，造成40人死亡"],
    ],
)
def test_one_event_in_wholly_different_words(cluster, pair):
    assert groups(cluster(articles(pair, "p") + articles(UNRELATED[:3]))) == [["p0", "p1"]]
    assert groups(cluster(articles(pair, "p"))) == [["p0", "p1"]]


@every_method
@pytest.mark.parametrize("stop", [".", ""])
def test_two_events_behind_one_banner(cluster, method, stop):
    banner = " ".join(
        f"Subscribe to the Harbour Post for offer {n} and support local journalism{stop}" for n in range(36)
    )
    rows = articles(BRIDGE[:3], "b", source="Harbour Post") + articles(NURSES, "n", source="Harbour Post")
    rows = [row | {"body": f"{banner} {row['title']}, officials said."} for row in rows]
    assert groups(cluster(rows, "--method", method)) == [["b0", "b1", "b2"], ["n0", "n1", "n2"]]
    assert kinds(cluster([rows[1], rows[3]], "--method", method)) == {"b1": "standalone", "n0": "standalone"}


@every_method
def test_horoscopes_and_an_exclusive(cluster, method):
    stars = ["Aries horoscope: a bold day at work", "Leo horoscope: love is near", "Virgo horoscope: watch your purse"]
    export = cluster(articles([*stars, "Exclusive: water firm hid lead tests for six years"]), "--method", method)
    assert kinds(export) == {"0": "filler", "1": "filler", "2": "filler", "3": "standalone"}
    assert all(article["reason"] for article in export["noise"])
