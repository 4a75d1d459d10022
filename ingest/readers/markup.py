"""Sends XML and HTML to their readers, by the root element."""

import re
from functools import partial

from ingest.content import Content
from ingest.fields import Fields
from ingest.intake import Intake
from ingest.limits import MAX_LISTED_FEEDS, UnreadableError
from ingest.readers import feeds, pages, wires, xml

_HTML_ROOTS = ("html", "head", "body", "meta", "title", "div", "p", "h1", "script", "link", "center", "br")
_IN_PASSAGE = {"title", "heading", "p", "para", "paragraph", "text", "body", "content"}
# What an article carries has titles and links too, and there is often more of it than of articles.
_ATTACHED = re.compile(r"(?:image|photo|picture|video|attachment|comment|author|tag)s?|gallery|related.*", re.I)


def read(content: Content, intake: Intake) -> None:
    text = content.text()
    # PHP prints its warnings, as HTML, ahead of an otherwise sound feed.
    late = re.search(r"<\?xml [^<>]*>\s*<(?:rss|feed|rdf:RDF)\b", text[:5000])
    document = xml.from_root(re.sub("[^\n]", "", text[: late.start()]) + text[late.start() :] if late else text)
    found = re.match(r"\s*<(?:[\w.-]+:)?([\w.-]+)", document)
    root_name = found[1].lower() if found else ""
    atom = root_name in ("feed", "entry") and ("entry" in document or "/atom" in document[:2000].lower())
    if atom or root_name in ("rss", "rdf", "channel"):
        return feeds.read(document, intake)
    saved_page = content.suffix in (".html", ".htm", ".xhtml", ".shtml")
    if root_name in _HTML_ROOTS or saved_page:
        return pages.read(text, intake, expected=saved_page and not intake.base)
    root = xml.parsed(document)
    if root_name == "opml":
        return _read_opml(root, intake)
    if not wires.read(root, intake):
        _read_records(root, intake)
    return None


def _read_opml(root: xml.Element, intake: Intake) -> None:
    intake.reading.format = "OPML"
    outlines = root.iter("{*}outline")
    addresses = (value.strip() for outline in outlines for key, value in outline.items() if key.lower() == "xmlurl")
    intake.feeds = list(dict.fromkeys(filter(None, addresses)))
    if not intake.feeds:
        raise UnreadableError("it is an OPML list with no feed in it")
    if len(intake.feeds) > MAX_LISTED_FEEDS:
        raise UnreadableError(f"it lists more than the limit of {MAX_LISTED_FEEDS:,} feeds")


def _read_records(root: xml.Element, intake: Intake) -> None:
    """A CMS's own XML, such as <articles><article><title>: the level with most elements that have a title or body."""
    intake.reading.format = "XML"
    fields = Fields(intake.source.fields)
    level = [root]
    best: list[xml.Element] = []
    best_known = 0
    while level:
        known = [fields.recognise([*element.attrib, *map(xml.name_of, element)]) for element in level]
        if sum(known) > best_known:
            tags = {element.tag for element, count in zip(level, known, strict=True) if count}
            best, best_known = [element for element in level if element.tag in tags], sum(known)
        level = [
            child
            for element, has_text in zip(level, known, strict=True)
            for child in element
            if (len(child) or child.attrib)
            and not (has_text and (_ATTACHED.fullmatch(xml.name_of(child)) or _is_passage(child)))
        ]
    if not best:
        raise UnreadableError(
            f"it is XML, but <{xml.name_of(root)}> is no feed or wire format, and no element has a title or a body. "
            "Name them under the source's `fields` in config.yaml"
        )
    for element in best:
        record = {xml.name_of(child): xml.inner_markup(child) for child in reversed(element)} | dict(element.attrib)
        if passages := [child for child in element if _is_passage(child)]:
            record = {name: value for name, value in record.items() if name not in map(xml.name_of, passages)}
            if "body" not in fields.pick(record):
                parts = (part for passage in passages for part in passage)
                record["body"] = "".join(f"<p>{xml.inner_markup(part)}</p>" for part in parts)
        intake.add(f"line {element.sourceline}", fields.pick(record), partial(xml.raw, element))
    fields.check(record)
    intake.reading.columns = fields.used


def _is_passage(element: xml.Element) -> bool:
    """A stretch of an article under a heading of its own. A paper's section holds whole articles instead."""
    names = {xml.name_of(child).lower() for child in element}
    return xml.name_of(element).lower() in ("section", "chapter") and bool(names) and names <= _IN_PASSAGE
