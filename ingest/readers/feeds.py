"""RSS 0.9 to 2.0 and Atom, with WordPress exports, which are RSS."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from urllib.parse import urljoin

from ingest.fields import Fields, Names
from ingest.intake import Intake, Raw
from ingest.limits import UnreadableError
from ingest.readers import wordpress, xml

Entry = tuple[str, dict[str, str], Raw]

_NAMES: Names = {
    "id": "guid id about dc:identifier",
    "title": "title dc:title media:title",
    "body": "content:encoded content full-text yandex:full-text body description summary dc:description "
    "excerpt:encoded media:description itunes:summary",
    "published_at": "pubDate published issued dc:date dcterms:issued created dcterms:created date updated modified "
    "dcterms:modified",
    "source": "source",
    "url": "feedburner:origLink link permalink",
    "language": "dc:language language",
    "section": "category dc:subject",
}
# A feed may bind any prefix to these. The namespaces of RSS and Atom themselves get none.
_PREFIXES = {
    "purl.org/rss/1.0/modules/content": "content:",
    "purl.org/dc/elements": "dc:",
    "purl.org/dc/terms": "dcterms:",
    "search.yahoo.com/mrss": "media:",
    "w3.org/2005/atom": "",
    "purl.org/atom": "",
    "purl.org/rss/1.0": "",
}
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"


def read(document: str, intake: Intake) -> None:
    intake.reading.format = "Atom" if re.match(r"\s*<(?:\w+:)?(?:feed|entry)", document) else "RSS"
    try:
        entries = _entries(xml.parsed(document), intake)
    except xml.MalformedError as error:
        entries = _salvaged_entries(document, intake, str(error))
    intake.skips_blanks = True
    fields = Fields(intake.source.fields, _NAMES)
    record: dict[str, str] = {}
    for where, record, raw in entries:
        item = fields.pick(record)
        if "wp:post_type" in record:
            intake.reading.format = "WordPress export"
            if (post := wordpress.exported_item_of(record, item)) is None:
                intake.skip()
                continue
            item = post | {field: item[field] for field in intake.source.fields if field in item}
        intake.add(where, item, raw)
    if record:
        fields.check(record)
    intake.reading.columns = fields.used


def _entries(root: xml.Element, intake: Intake) -> Iterator[Entry]:
    channel = next(xml.find_all(root, "channel"), root)
    if xml.name_of(root) != "entry":
        about = _record(channel)
        intake.outlet = about.get("title", "")
        intake.language = about.get("language") or about.get("dc:language") or xml.language_of(root)
        intake.base = _joined(intake.base, root.get(_XML_BASE) or about.get("link", ""))
    for element in root.iter("{*}item", "{*}entry"):
        parent = element.getparent()
        if parent is None or parent is root or xml.name_of(parent) in ("channel", "items"):
            yield f"line {element.sourceline}", _record(element), partial(xml.raw, element)


def _record(element: xml.Element) -> dict[str, str]:
    record: dict[str, str] = {}
    for child in element:
        name = _name(child.tag, child.prefix)
        if name in record or name in ("item", "entry", "wp:comment", "wp:postmeta"):
            continue
        if name == "link" and (href := child.get("href")):
            text = _joined(element.get(_XML_BASE, ""), href) if child.get("rel", "alternate") == "alternate" else ""
        elif name == "source" and len(child):
            text = xml.first(child, "title")
        elif name == "media:group":
            name, text = "media:description", xml.first(child, "description")
        else:
            text = xml.inner_markup(child).strip() or child.get("label") or child.get("term") or ""
        if text:
            record[name] = text
        if name == "guid" and text.startswith("http") and child.get("isPermaLink", "true").lower() == "true":
            record["permalink"] = text
    for name, value in (("about", element.get(_RDF_ABOUT)), ("language", xml.language_of(element))):
        if value:
            record.setdefault(name, value)
    return record


@lru_cache(maxsize=1024)
def _name(tag: str, prefix: str | None) -> str:
    namespace, _, name = tag.rpartition("}")
    known = (usual for part, usual in _PREFIXES.items() if part in namespace.lower())
    return next(known, f"{prefix}:" if prefix else "") + name


def _joined(base: str, link: str) -> str:
    with suppress(ValueError):
        return urljoin(base, link.strip())
    return base


def _salvaged_entries(document: str, intake: Intake, fault: str) -> Iterator[Entry]:
    """feedparser reads tag soup without losing entries, but is ten times slower than lxml, so it only gets the soup."""
    import feedparser

    ends = [found.end() for found in re.finditer(r"</(?:\w+:)?(?:item|entry)\s*>", document)]
    if not ends:
        raise UnreadableError(fault)
    whole, rest = document[: ends[-1]], document[ends[-1] :]
    if not re.search(r"</(?:\w+:)?(?:rss|feed|RDF|channel)\s*>", rest):
        intake.reject(f"line {whole.count(chr(10)) + 1}", "the feed is cut short after this line", rest)
    feed = feedparser.parse(
        io.BytesIO(whole.encode(errors="replace")), sanitize_html=False, resolve_relative_uris=False
    )
    intake.outlet, intake.language = feed.feed.get("title", ""), feed.feed.get("language", "")
    intake.base = _joined(intake.base, feed.feed.get("link", ""))
    for number, entry in enumerate(feed.entries, 1):
        record = {key.replace("_", ":", 1): value for key, value in entry.items() if isinstance(value, str)}
        record["content"] = next((content.value for content in entry.get("content", [])), "")
        record["source"] = entry.get("source", {}).get("title", "")
        record["category"] = next((tag.term for tag in entry.get("tags", [])), None) or ""
        yield f"item {number}", record, partial(str, record)
    if len(feed.entries) < len(ends):
        intake.reject("the feed", f"only {len(feed.entries)} of its {len(ends)} items could be read: {fault}", document)
