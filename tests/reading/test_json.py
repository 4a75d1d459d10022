import gzip
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topics.article import Article

MORNING = datetime(2025, 3, 4, 8, 15, tzinfo=UTC)
WHEN, LINK = "2025-03-04T08:15:00Z", "https://www.example.com/ferry"
NATIVE = {"id": 1, "title": "Ferry", "body": "It sails.", "published_at": WHEN, "source": "Port Post", "url": LINK}
FERRY = Article(id="1", title="Ferry", body="It sails.", published_at=MORNING, source="Port Post", url=LINK)
LINE = json.dumps(NATIVE)


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE}\n\n{LINE}\n",
        f"{LINE}\r{LINE}",
        f"{LINE}\r\n{LINE}".encode("utf-16"),
        f"{LINE}\n{LINE}".encode("utf-8-sig"),
        gzip.compress(f"{LINE}\n{LINE}".encode(), mtime=0),
        f"[\n{LINE},\n{LINE}\n]",
        f'{{"articles": [\n{LINE},\n{LINE}\n]}}',
        f'{{"articles": [{LINE}]}}\n{{"articles": [{LINE}]}}',
        json.dumps(NATIVE, indent=2) * 2,
        json.dumps({"a": NATIVE, "b": NATIVE}),
        json.dumps({"hits": {"hits": [{"_id": "x", "_source": NATIVE}] * 2}}),
    ],
    ids=range(11),
)
def test_records_however_they_are_laid_out(read, content):
    reading = read("news", content)
    assert (reading.articles, reading.rejects, reading.error) == ([FERRY, FERRY], [], None)


@pytest.mark.parametrize(
    "document",
    [
        {"status": "ok", "articles": [{"source": {"id": "pp", "name": "Port Post"}, "title": "Ferry", "url": LINK,
            "description": "Short", "content": "It sails. [+2872 chars]", "publishedAt": WHEN, "id": 1}]},
        {"response": {"results": [{"id": "1", "webTitle": "Ferry", "webUrl": LINK, "webPublicationDate": WHEN,
            "fields": {"bodyText": "It sails.", "publication": "Port Post"}}]}},
        {"response": {"docs": [{"_id": "1", "headline": {"main": "Ferry"}, "snippet": "It sails.", "web_url": LINK,
            "pub_date": "2025-03-04T08:15:00+0000", "source": "Port Post", "uri": "pp://1"}]}},
        {"version": "https://jsonfeed.org/version/1.1", "title": "Port Post", "home_page_url": "https://www.example.com",
            "items": [{"id": "1", "title": "Ferry", "content_html": "<p>It sails.</p>", "url": "/ferry",
            "date_published": WHEN}]},
    ],
)  # fmt: skip
def test_news_apis_and_json_feed(read, document):
    assert read("a.json", json.dumps(document)).articles == [FERRY]


@pytest.mark.parametrize("position", [0, 500, 999])
@pytest.mark.parametrize(("broken", "cause"), [(b'{"title": "Cut', "not valid JSON"), (b'{"title": "\xff"}', "UTF-8")])
def test_one_broken_line_among_a_thousand(read, position, broken, cause):
    lines = [f'{{"title": "Café {number}"}}'.encode() for number in range(1000)]
    lines[position] = broken
    reading = read("a.jsonl", b"\n".join(lines))
    [reject] = reading.rejects
    assert [article.title for article in reading.articles] == [f"Café {n}" for n in range(1000) if n != position]
    assert (reject.where, reject.raw) == (f"line {position + 1}", broken.decode(errors="replace"))
    assert cause in reject.cause


def test_what_scripts_write_beyond_strict_json(read):
    [article] = read("a.jsonl", '{"title": "Half \\ud83d\\u0000 emoji", "body": NaN, "id": 7.0}\n').articles
    assert (article.title, article.body, article.id) == ("Half emoji", "", "7")


def test_the_outlet_is_the_items_then_the_configured_then_the_host(read):
    text = LINE + "\n" + json.dumps({"title": "Bridge", "url": LINK}) + '\n{"title": "Bare"}'
    assert [a.source for a in read("a.jsonl", text, name="Wire").articles] == ["Port Post", "Wire", "Wire"]
    assert [a.source for a in read("a.jsonl", text).articles] == ["Port Post", "example.com", ""]


def test_a_link_that_is_no_web_address_is_dropped(read):
    assert read("a.json", '{"title": "Ferry", "url": "javascript:alert(1)"}').articles[0].url is None


@pytest.mark.parametrize(("declared", "code"), [("zh-Hans", "zh"), ("EN_gb", "en"), ("unknown", None), (None, None)])
def test_language_only_as_declared(read, declared, code):
    assert read("a.json", json.dumps({"title": "Ferry", "language": declared})).articles[0].language == code


def test_a_mapping_reaches_into_nested_keys(read):
    text = json.dumps({"payload": [{"h": {"long": "Ferry"}, "parts": [{"t": "It sails."}], "title": "slug-1"}]})
    [article] = read("a.json", text, fields={"title": "h.long", "body": "parts.0.t"}).articles
    assert (article.title, article.body) == ("Ferry", "It sails.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"status": "error", "message": "Too many requests"}', "Too many requests"),
        ('{"errors": [{"title": "Unauthorized"}]}', "Unauthorized"),
        ('[{"name": "x", "price": 3}]', "'name', 'price'"),
        ('[{"title": "Ferry"},\n {"title": ', "line 2"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(5),
)
def test_json_without_articles_says_why(read, text, cause):
    assert cause in read("a.json", text).error


@pytest.mark.parametrize("text", ["[]", '{"status": "ok", "articles": []}'])
def test_no_results_is_no_fault(read, text):
    reading = read("a.json", text)
    assert (reading.articles, reading.rejects, reading.error) == ([], [], None)


def test_an_article_past_the_limit_is_rejected_alone(read):
    reading = read("a.jsonl", json.dumps({"body": "x" * 1_000_001}) + "\n" + LINE)
    assert reading.articles == [FERRY]
    assert "1,000,000 characters" in reading.rejects[0].cause


KEYS = ["title", "body", "id", "url", "date", "source", "items", "data", "fields", "uri", "pubstatus", "headlines",
        "date_gmt", "status", "type", "version", "embargoed", "altids", "associations", "content", "error"]  # fmt: skip
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=6), max_size=4))
def test_no_line_of_any_shape_costs_its_neighbours(read, records):
    reading = read("a.jsonl", "\n".join([LINE, *map(json.dumps, records), LINE]))
    assert reading.error is None
    assert reading.articles[0] == reading.articles[-1] == FERRY
    assert all(article.title or article.body or article.withdrawn for article in reading.articles)


@pytest.mark.parametrize(
    "frame",
    [
        {"id": {"0": 7, "1": 8}, "title": {"0": "Bridge shut", "1": "Ferry stops"}},
        {"id": [7, 8], "title": ["Bridge shut", "Ferry stops"]},
        {"columns": ["id", "title"], "index": [0, 1], "data": [[7, "Bridge shut"], [8, "Ferry stops"]]},
    ],
)
def test_a_data_frame_gives_an_article_a_row(read, frame):
    found = read("frame.json", json.dumps(frame)).articles
    assert [(article.id, article.title) for article in found] == [("7", "Bridge shut"), ("8", "Ferry stops")]
