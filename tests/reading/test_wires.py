import json
from datetime import UTC, datetime

import pytest

from ingest.intake import UNTIL_FURTHER_NOTICE

MORNING, NOON = datetime(2025, 3, 4, 8, 15, tzinfo=UTC), datetime(2025, 3, 4, 12, tzinfo=UTC)
URN = "urn:newsml:example.com:20250304:17"


def ninjs_1(version=1, status="usable", embargo=None, text=True, kind="text"):
    item = {"uri": URN, "type": kind, "version": str(version), "versioncreated": "2025-03-04T08:15:00Z"}
    item |= {"pubstatus": status, "embargoed": embargo, "language": "en-GB"}
    return json.dumps(item | ({"headline": "Ferry", "body_html": "<p>One.</p><p>Two.</p>"} if text else {}))


def ninjs_3(version=1, status="usable", embargo=None, text=True, kind="text"):
    item = {"uri": URN, "type": kind, "version": str(version), "versionCreated": "2025-03-04T08:15:00Z"}
    item |= {"pubStatus": status, "embargoedUntil": embargo, "language": "en"}
    headlines = [{"role": "sub", "value": "Smaller"}, {"role": "main", "value": "Ferry"}]
    return json.dumps(item | ({"headlines": headlines, "bodies": [{"value": "One.\nTwo."}]} if text else {}))


def g2(version=1, status="usable", embargo=None, text=True, kind="text", meta=""):
    content = """<contentMeta><headline role="hld:sub">Smaller</headline><headline>Ferry</headline></contentMeta>
        <contentSet><inlineXML><html xmlns="http://www.w3.org/1999/xhtml"><head><title>x</title></head>
        <body><p>One.</p><p>Two.</p></body></html></inlineXML></contentSet>"""
    return f"""<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>
        <newsItem guid="{URN}" version="{version}" xml:lang="en"><itemMeta><itemClass qcode="ninat:{kind}"/>
        <versionCreated>2025-03-04T08:15:00Z</versionCreated><pubStatus qcode="stat:{status}"/>{meta}
        {f"<embargoed>{embargo}</embargoed>" if embargo else ""}</itemMeta>{content if text else ""}
        </newsItem></itemSet></newsMessage>"""


def newsml_1(version=1, status="usable", embargo=None, text=True, kind="text"):
    content = f"""<NewsComponent><NewsLines><HeadLine>Ferry</HeadLine></NewsLines><ContentItem>
        <MediaType FormalName="{kind.title()}"/><DataContent><p>One.</p><p>Two.</p></DataContent></ContentItem>
        </NewsComponent>"""
    change = (
        f'<StatusWillChange><FutureStatus FormalName="Usable"/><DateAndTime>{embargo}</DateAndTime></StatusWillChange>'
    )
    return f"""<NewsML><NewsItem xml:lang="en"><Identification><NewsIdentifier><ProviderId>example.com</ProviderId>
        <DateId>20250304</DateId><NewsItemId>17</NewsItemId><RevisionId>{version}</RevisionId></NewsIdentifier>
        </Identification><NewsManagement><ThisRevisionCreated>20250304T081500Z</ThisRevisionCreated>
        <Status FormalName="{"Embargoed" if embargo else status.title()}"/>{change if embargo else ""}</NewsManagement>
        {content if text else ""}</NewsItem></NewsML>"""


def nitf(version=1, status="usable", embargo=None, text=True):
    body = """<body><body.head><hedline><hl1>Ferry</hl1></hedline></body.head>
        <body.content><p>One.</p><media><media-caption>A pier</media-caption></media><p>Two.</p>
        </body.content></body>"""
    return f"""<nitf baselang="en"><head><docdata management-status="{status}"><du-key version="{version}"/>
        <doc-id id-string="{URN}" regsrc="example.com"/><date.issue norm="20250304T081500Z"/>
        <date.release norm="{embargo or "20250304T081500Z"}"/></docdata></head>{body if text else ""}</nitf>"""


each_wire = pytest.mark.parametrize("wire", [ninjs_1, ninjs_3, g2, newsml_1, nitf])


@each_wire
def test_a_later_version_has_the_same_id(read, wire):
    [first], [second] = read("item", wire()).articles, read("item", wire(version=2)).articles
    assert (first.title, first.body, first.published_at, first.language) == ("Ferry", "One.\nTwo.", MORNING, "en")
    assert (first.embargo_until, first.withdrawn, first.source) == (None, False, "example.com")
    assert (first.id, first.version, second.id, second.version) == (URN, 1, URN, 2)


@each_wire
def test_an_embargo_is_kept(read, wire):
    assert read("item", wire(embargo="2025-03-04T13:00:00+01:00")).articles[0].embargo_until == NOON


@each_wire
def test_an_embargo_that_cannot_be_read_keeps_the_item_out(read, wire):
    reading = read("item", wire(embargo="after the speech"))
    assert not reading.articles and "embargo" in reading.rejects[0].cause


@each_wire
def test_a_withheld_item_is_embargoed_until_further_notice(read, wire):
    assert read("item", wire(status="withheld")).articles[0].embargo_until == UNTIL_FURTHER_NOTICE


@each_wire
@pytest.mark.parametrize("text", [True, False])
def test_a_withdrawal_needs_no_text(read, wire, text):
    [article] = read("item", wire(version=3, status="canceled", text=text)).articles
    assert (article.id, article.source, article.withdrawn) == (URN, "example.com", True)


@pytest.mark.parametrize(
    "item",
    [
        ninjs_1(kind="picture"),
        ninjs_3(kind="composite", text=False),
        g2(kind="picture"),
        newsml_1(kind="photo"),
        "<packageItem><itemMeta/><groupSet><group><itemRef residref='x'/></group></groupSet></packageItem>",
    ],
    ids=range(5),
)
def test_pictures_and_bare_packages_are_skipped_and_counted(read, item):
    reading = read("item", item)
    assert (reading.articles, reading.skipped, reading.rejects, reading.error) == ([], 1, [], None)


def test_an_empty_embargo_holds_only_with_a_note(read):
    assert read("item", g2(meta="<embargoed/>")).articles[0].embargo_until is None
    noted = g2(meta="<embargoed/><edNote>Hold until the speech</edNote>")
    assert read("item", noted).articles[0].embargo_until == UNTIL_FURTHER_NOTICE


def test_a_story_inside_a_package_comes_under_its_embargo(read):
    package = json.loads(ninjs_1(kind="composite", text=False, embargo=NOON.isoformat()))
    package["associations"] = {"main": json.loads(ninjs_1()), "photo": json.loads(ninjs_1(kind="picture"))}
    assert [(a.title, a.embargo_until) for a in read("item", json.dumps(package)).articles] == [("Ferry", NOON)]
