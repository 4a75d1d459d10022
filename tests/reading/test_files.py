import gzip
import io
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.sources import read_sources
from topics.config import Config, Source

STORY = "The harbour bridge closed on Tuesday after a cargo ship struck its northern pier, the port said. "
PAGE = f"""<!DOCTYPE html><html lang="en"><head><title>Bridge closes after ship strike | Port Post</title>
<meta property="og:site_name" content="Port Post"><link rel="canonical" href="https://example.com/bridge">
<script type="application/ld+json">{{"@graph": [{{"@type": "NewsArticle", "datePublished": "2025-03-04T08:15:00Z"}}]}}
</script></head><body><nav><h1>Port Post</h1><a href="/">Subscribe</a></nav>
<article><h1>Bridge closes after ship strike</h1><p>{STORY * 4}</p></article></body></html>"""


def readings(location, stamps=None, **settings):
    return list(read_sources([Source(location=str(location), **settings)], Config(), stamps or {}))


def test_a_saved_page(read):
    [article] = read("page.html", PAGE).articles
    assert (article.title, article.source) == ("Bridge closes after ship strike", "Port Post")
    assert (article.url, article.published_at) == (
        "https://example.com/bridge",
        datetime(2025, 3, 4, 8, 15, tzinfo=UTC),
    )
    assert article.body.startswith(STORY) and "Subscribe" not in article.body


def test_plain_text_is_one_article_with_no_outlet(read):
    [article] = read("bridge.txt", "Bridge closes\n\nOne, and more.\nTwo.\n").articles
    assert (article.title, article.body, article.source) == ("Bridge closes", "One, and more.\nTwo.", "")


def test_excels_unicode_text_is_a_table(read):
    assert len(read("a.txt", "title\tsource\r\nA\tX\r\nB\tY\r\n".encode("utf-16")).articles) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"", "empty"),
        ("a.csv", b"\xef\xbb\xbf\r\n", "empty"),
        ("a.csv", b"title,body\n", "no rows"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        ("a.py", b"import os\nprint(os.name)\n", "no feed"),
        ("a.xml", b"<project><name>x</name></project>", "<project>"),
        ("a.xml", b"<nitf><head>", "not well-formed"),
        ("a.rss", b"<html><title>Home</title></html>", "HTML page"),
        ("a.html", b"<html><title>404 Not Found</title><h1>Not Found</h1></html>", "HTML page"),
        ("a.jsonl.gz", gzip.compress(b'{"title": "A"}\n' * 99)[:-12], "cut short"),
        ("a.jsonl.gz", gzip.compress(bytes(51_000_000), 6), "unpacked, it is larger than the limit of 50 MB"),
    ],
    ids=range(11),
)
def test_a_wrong_file_names_its_cause(read, name, content, cause):
    reading = read(name, content)
    assert cause in reading.error
    assert (reading.articles, reading.stamps) == ([], {})


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "a.jsonl").open("wb") as sparse:
        sparse.truncate(1_000_000_001)
    assert "1,000 MB" in readings(tmp_path / "a.jsonl")[0].error


def test_a_missing_file_or_an_empty_folder(tmp_path):
    assert "no such file" in readings(tmp_path / "gone.csv")[0].error
    assert "no files" in readings(tmp_path)[0].error


def test_a_folder_gives_a_reading_for_each_file(tmp_path):
    files = {"a.txt": "A", "b/c.json": "{", "d.jpg": "x", "e.html": PAGE}
    unseen = {".hidden": "x", "~$open.xlsx": "x", "f.xml.part": "<", "e_files/ad.js": "x"}
    for name, text in (files | unseen).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "loop").symlink_to(tmp_path)
    found = readings(tmp_path)
    assert [reading.location for reading in found] == [str(tmp_path / name) for name in files]
    assert [(len(r.articles), bool(r.error), r.skipped) for r in found] == [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, 0)]
    assert [reading.location for reading in readings(tmp_path / "*.txt")] == [str(tmp_path / "a.txt")]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"title,url\nFerry,\n"))))
    [reading] = readings("-")
    assert (reading.location, reading.articles[0].title) == ("-", "Ferry")


def test_the_same_file_twice_is_unchanged_until_it_or_its_settings_change(tmp_path):
    (path := tmp_path / "a.csv").write_text("title\nFerry\n")
    stamps = {str(path): readings(path)[0].stamps}
    [again] = readings(path, stamps)
    assert (again.unchanged, again.articles, again.stamps) == (True, [], stamps[str(path)])
    assert readings(path, stamps, timezone="Asia/Tokyo")[0].articles
    path.write_text("title\nFeast\n")
    assert readings(path, stamps)[0].articles


def test_json_lines_imports_no_heavy_library(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"title": "Ferry", "published_at": "4 March 2025"}')
    script = f"""import sys; from ingest.sources import *
assert next(read_sources([Source(location={str(path)!r})], Config())).articles
print(sys.modules.keys() & {{"feedparser", "dateparser", "trafilatura", "lxml", "httpx"}})"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.sampled_from(["a.csv", "a.json", "a.jsonl", "a.xml", "a.html", "a.txt", "a"]),
    st.sampled_from(
        [b"", b"title,url\n", b'{"title":', b"<rss><item>", b"<nitf>", b"<html>", b"\xff\xfe", b"\x1f\x8b"]
    ),
    st.binary(max_size=60) | st.text('<>/"{}[],:\n\r &;a', max_size=60).map(str.encode),
)
def test_any_bytes_give_articles_or_a_cause_never_a_crash(read, name, start, rest):
    reading = read(name, start + rest)
    assert "could not be read (" not in (reading.error or "")
    assert all(article.title or article.body for article in reading.articles)


def test_the_pictures_of_an_xml_article_are_no_articles(read):
    images = "<image><title>Pier</title><url>https://post.example/pier.jpg</url></image>" * 3
    article = f"<article><title>Bridge shut</title><body>All day.</body><images>{images}</images></article>"
    assert [one.title for one in read("cms.xml", f"<articles>{article}</articles>").articles] == ["Bridge shut"]


def test_the_sections_of_an_xml_article_are_its_body_and_those_of_a_paper_are_not(read):
    sections = "".join(f"<section><title>Part {n}</title><text>Text {n}.</text></section>" for n in (1, 2))
    [one] = read("cms.xml", f"<articles><article><title>Bridge shut</title>{sections}</article></articles>").articles
    assert (one.title, one.body, one.section) == ("Bridge shut", "Part 1\nText 1.\nPart 2\nText 2.", None)
    stories = "".join(f"<story><title>Story {n}</title><text>Text.</text></story>" for n in (1, 2))
    paper = read(
        "paper.xml", f"<paper><title>Port Post</title><section><title>Sport</title>{stories}</section></paper>"
    )
    assert [one.title for one in paper.articles] == ["Story 1", "Story 2"]
