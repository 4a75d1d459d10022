import json
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

MORNING = datetime(2025, 3, 4, 8, 15, tzinfo=UTC)

RSS_2 = """<rss version="2.0" xmlns:c="http://purl.org/rss/1.0/modules/content/"
xmlns:m="http://search.yahoo.com/mrss/">
<channel><title>Port Post</title><language>en-GB</language><image><title>Logo</title></image>
<item><m:title>A photo</m:title><title>Ferry &amp; bridge</title><guid>https://example.com/1</guid>
<description>Teaser</description><c:encoded><![CDATA[<p>One.</p><p>Two.</p>]]></c:encoded>
<pubDate>Tue, 04 Mar 2025 09:15:00 +0100</pubDate></item></channel></rss>"""
RSS_1 = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Port Post</title><dc:language>en</dc:language></channel>
<item rdf:about="https://example.com/1"><title>Ferry &amp; bridge</title><link>https://example.com/1</link>
<description>One.&lt;br&gt;Two.</description><dc:date>2025-03-04T08:15:00Z</dc:date></item></rdf:RDF>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en"
xml:base="https://example.com/"><title>Port Post</title>
<entry><id>https://example.com/1</id><title type="html">Ferry &amp;amp; &lt;i>bridge&lt;/i></title>
<link rel="enclosure" href="1.mp3"/><link href="1"/><updated>2025-03-05T00:00:00Z</updated>
<published>2025-03-04T08:15:00Z</published><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
<p>One.</p><p>Two.</p></div></content></entry></feed>"""


def titles(reading):
    return [article.title for article in reading.articles]


@pytest.mark.parametrize("feed", [RSS_2, RSS_1, ATOM], ids=["RSS 2", "RSS 1", "Atom"])
def test_each_kind_of_feed_gives_the_same_article(read, feed):
    [article] = read("feed", feed).articles
    assert (article.title, article.body, article.published_at) == ("Ferry & bridge", "One.\nTwo.", MORNING)
    assert (article.source, article.language) == ("Port Post", "en")
    assert article.id == article.url == "https://example.com/1"


def test_repeats_come_as_they_are(read, rss):
    items = [f"<title>Story {n}</title><guid>1</guid><link>https://example.com/live</link>" for n in range(10)]
    assert len(read("a.rss", rss(*items, items[0])).articles) == 11


def test_an_aggregators_item_names_its_own_outlet(read, rss):
    assert (
        read("a.rss", rss("<title>A</title><source url='x'>Coast Radio</source>")).articles[0].source == "Coast Radio"
    )


def test_loose_ampersands_and_control_characters(read, rss):
    item = "<title>Q&A&nbsp;on\x08 ports</title><link>https://example.com/?a=1&b=2&#038;c=3</link>"
    [article] = read("a.rss", "\n\n<br /><b>Warning</b>: in feed.php\n" + rss(item)).articles
    assert (article.title, article.url) == ("Q&A on ports", "https://example.com/?a=1&b=2&c=3")


def test_tag_soup_loses_no_item(read, rss):
    soup = "<title>B</title><description>One<br>Two</description><pubDate>2025/3/4 08:15</pubDate>"
    reading = read("a.rss", rss("A", soup, "C"))
    assert (titles(reading), reading.rejects) == (["A", "B", "C"], [])
    assert (reading.articles[1].body, reading.articles[1].published_at) == ("One\nTwo", MORNING)


def test_a_feed_cut_short_keeps_its_whole_items_and_says_so(read, rss):
    reading = read("a.rss", rss("A", "Bridge closes")[:-35])
    assert titles(reading) == ["A"]
    assert "cut short" in reading.rejects[0].cause


def test_an_item_without_text_is_skipped(read, rss):
    reading = read("a.rss", rss("A", "<description>&lt;img src='spacer.png'/></description>"))
    assert (titles(reading), reading.skipped, reading.rejects) == (["A"], 1, [])


@pytest.mark.parametrize(
    ("encoding", "title"), [("gb2312", "港口大桥关闭"), ("big5", "港口大橋關閉"), ("cp1251", "Мост")]
)
def test_a_declared_encoding(read, rss, encoding, title):
    assert titles(read("a.rss", rss(title).replace("?>", f' encoding="{encoding}"?>').encode(encoding))) == [title]


def test_one_damaged_byte_never_turns_the_rest_to_gibberish(read, rss):
    reading = read("a.rss", rss("港口大桥因船只撞击关闭", "Cut X").encode().replace(b"X", b"\xe6"))
    assert "line 4" in reading.error


@pytest.mark.parametrize("soup", ["", "<br>"])
def test_entities_are_never_expanded(read, rss, tmp_path, soup):
    (private := tmp_path / "private.txt").write_text("hidden")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "ha]>ha"><!ENTITY b "&a;&a;"><!ENTITY f SYSTEM "{private.as_uri()}">]>'
    [title] = titles(read("a.rss", rss(f"<title>Ferry &b; &f;{soup}</title>").replace("?>", "?>" + doctype)))
    assert title.startswith("Ferry") and "ha" not in title and "hidden" not in title


def test_deep_nesting_is_refused(read, rss):
    assert "256 levels" in read("a.rss", rss("<a>" * 300 + "</a>" * 300)).error


def test_a_mapping_names_an_element(read, rss):
    feed = rss("<title>A</title><desk>Sport</desk><category>x</category>")
    assert read("a.rss", feed, fields={"section": "desk"}).articles[0].section == "Sport"


def test_a_wordpress_export_gives_only_public_posts(read, rss):
    def post(title, kind="post", status="publish", more=""):
        return f"<title>{title}</title><wp:post_type>{kind}</wp:post_type><wp:status>{status}</wp:status>{more}"

    more = """<wp:post_id>7</wp:post_id><wp:post_date_gmt>2025-03-04 08:15:00</wp:post_date_gmt>
        <description>[caption id="1"]A pier[/caption][dropcap]I[/dropcap]t sails [sic].</description>"""
    locked = post("Locked", more="<wp:post_password>x</wp:post_password>")
    export = rss(post("Ferry", more=more), post("About", "page"), post("Scoop", status="draft"), locked)
    export = export.replace("<rss", '<rss xmlns:wp="http://wordpress.org/export/1.2/"')
    reading = read("a.xml", export, timezone="Asia/Tokyo")
    [article] = reading.articles
    assert (article.id, article.body, article.published_at, reading.skipped) == ("7", "It sails [sic].", MORNING, 3)


def test_wordpress_api_dates_are_utc_and_drafts_are_skipped(read):
    post = {"id": 7, "date": "2025-03-04T17:15:00", "date_gmt": "2025-03-04T08:15:00", "categories": [3]}
    post |= {"title": {"rendered": "Port&#8217;s ferry"}, "content": {"rendered": "<p>It sails.</p>"}}
    reading = read("a.json", json.dumps([post, post | {"status": "draft"}]), timezone="Asia/Tokyo")
    [article] = reading.articles
    assert (article.title, article.published_at, article.section, reading.skipped) == ("Port’s ferry", MORNING, None, 1)


def test_a_cms_own_xml(read):
    story = "<story id='{0}'><headline>H{0}</headline><text><p>One.</p><p>Two.</p></text></story>"
    reading = read(
        "a.xml", f"<export><title>March</title><stories>{story.format(1)}{story.format(2)}</stories></export>"
    )
    assert [(a.id, a.title, a.body) for a in reading.articles] == [("1", "H1", "One.\nTwo."), ("2", "H2", "One.\nTwo.")]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.from_regex(r"[a-z港é&<>\"']{1,8}( [a-z]{1,5}){0,3}", fullmatch=True), max_size=5), st.booleans())
def test_any_titles_survive_a_feed(read, rss, expected, cdata):
    items = [f"<title><![CDATA[{text}]]></title>" if cdata else escape(text) for text in expected]
    assert titles(read("a.rss", rss(*items))) == expected


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 400))
def test_a_feed_cut_anywhere_is_never_taken_for_whole(read, rss, length):
    feed = rss(*(f"Story {number}" for number in range(10)))
    reading = read("a.rss", feed[:length])
    assert reading.error or reading.rejects
    assert len(reading.articles) == feed[:length].count("</item>")
