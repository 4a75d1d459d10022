"""NewsML-G2, NewsML 1 and NITF. Real items break their schemas, so nothing is validated."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ingest.intake import Intake
from ingest.readers.ninjs import provider_in
from ingest.readers.xml import Element, find_all, first, inner_markup, language_of, name_of, raw

Item = dict[str, Any]

_G2_ITEMS = ("newsItem", "packageItem", "planningItem", "conceptItem", "knowledgeItem", "catalogItem")
_NOT_TEXT = ("picture", "photo", "graphic", "video", "audio", "animation", "animated", "interactive")


def read(root: Element, intake: Intake) -> bool:
    """False if the document holds no wire item of any kind."""
    readers: list[tuple[str, tuple[str, ...], Callable[[Element], Item | None]]] = [
        ("NewsML-G2", _G2_ITEMS, _g2_item),
        ("NewsML 1", ("NewsItem",), _newsml_item),
        ("NITF", ("nitf",), _nitf_item),
    ]
    for name, tags, item_of in readers:
        elements = list(root.iter(*(f"{{*}}{tag}" for tag in tags)))
        # A CMS's own XML may call its records <newsItem> too.
        if elements and any(next(find_all(elements[0], part), None) is not None for part in _PARTS):
            intake.reading.format = name
            for element in elements:
                if item := item_of(element):
                    intake.add(f"line {element.sourceline}", item, partial(raw, element))
                else:
                    intake.skip()
            return True
    return False


_PARTS = ("itemMeta", "contentMeta", "itemRef", "Identification", "NewsComponent", "head", "body/*")


def _g2_item(element: Element) -> Item | None:
    if name_of(element) != "newsItem" or _code(first(element, "itemMeta/itemClass@qcode")) in _NOT_TEXT:
        return None
    inline = _inline_text(element, "contentSet/inlineXML", "contentSet/inlineData")
    headlines = sorted(find_all(element, "contentMeta/headline"), key=lambda headline: "role" in headline.attrib)
    embargo = first(element, "itemMeta/embargoed")
    # An empty <embargoed> leaves the terms to the note for editors; with no such note it is only a template's rest.
    if not embargo and next(find_all(element, "itemMeta/embargoed"), None) is not None:
        embargo = "yes" if first(element, "itemMeta/edNote") else ""
    provider = first(element, "itemMeta/provider/name", "itemMeta/provider@literal")
    return {
        "id": element.get("guid"),
        "title": next(filter(None, (first(headline, ".") for headline in headlines)), "")
        or first(element, "contentSet//hl1", "contentSet//title", "itemMeta/title"),
        "body": inline or first(element, "contentMeta/description"),
        "published_at": [first(element, f".//{name}") for name in ("versionCreated", "firstCreated", "contentCreated")],
        "source": provider or first(element, "itemMeta/provider@qcode").rpartition(":")[2] or _provider(element),
        "language": first(element, "contentMeta/language@tag") or language_of(element),
        "version": element.get("version", "1"),
        "embargo_until": embargo,
        "status": _code(first(element, "itemMeta/pubStatus@qcode", "itemMeta/pubStatus@uri")),
    }


def _provider(element: Element) -> str:
    return provider_in(element.get("guid", "")) or first(element, "itemMeta/provider@uri", ".//copyrightHolder/name")


def _newsml_item(element: Element) -> Item | None:
    status = first(element, "NewsManagement/Status@FormalName").lower()
    contents = list(find_all(element, ".//ContentItem"))
    texts = [content for content in contents if first(content, "MediaType@FormalName").lower() not in _NOT_TEXT]
    # Beside a picture, the only text is its caption.
    texts = [text for text in texts if first(text, "../Role@FormalName").lower() != "caption"]
    if not texts and (contents or first(element, ".//NewsItemRef@NewsItem")) and status != "canceled":
        return None
    identity = [first(element, f"Identification//{part}") for part in ("ProviderId", "DateId", "NewsItemId")]
    will_be_usable = first(element, "NewsManagement/StatusWillChange/FutureStatus@FormalName").lower() == "usable"
    return {
        # PublicIdentifier ends in the revision, so it would make each version an article of its own.
        "id": "urn:newsml:" + ":".join(identity) if identity[2] else None,
        "title": first(element, ".//HeadLine", ".//hl1"),
        "body": max((_inline_text(text, "DataContent") for text in texts), key=len, default="")
        or first(element, ".//SubHeadLine"),
        "published_at": [first(element, f"NewsManagement/{name}") for name in ("ThisRevisionCreated", "FirstCreated")],
        "source": first(element, ".//Provider/Party@FormalName", ".//Source/Party@FormalName") or identity[0],
        "language": first(element, ".//Language@FormalName") or language_of(element),
        "version": first(element, "Identification//RevisionId"),
        "embargo_until": first(element, "NewsManagement/StatusWillChange/DateAndTime") if will_be_usable else "",
        "status": status,
    }


def _nitf_item(element: Element) -> Item:
    issued, released = (first(element, f"head/docdata/date.{name}@norm") for name in ("issue", "release"))
    others = (".//pubdata@date.publication", ".//story.date@norm")
    return {
        "id": first(element, "head/docdata/doc-id@id-string"),
        "title": first(element, ".//hedline/hl1", "head/title"),
        "body": _inline_text(element, ".") or first(element, ".//abstract"),
        "published_at": [issued, released, *(first(element, path) for path in others)],
        "source": first(element, ".//distributor", ".//doc.copyright@holder", ".//pubdata@name", ".//doc-id@regsrc"),
        "url": first(element, ".//pubdata@ex-ref"),
        "language": element.get("baselang") or language_of(element),
        "section": first(element, ".//pubdata@position.section"),
        "version": first(element, "head/docdata/du-key@version"),
        "embargo_until": released if released != issued else "",
        "status": first(element, "head/docdata@management-status"),
    }


def _inline_text(element: Element, *paths: str) -> str:
    """The body of the NITF or XHTML at any of the paths, or else all that stands there."""
    for path in paths:
        for holder in find_all(element, path):
            bodies = list(find_all(holder, ".//body.content"))
            if not bodies and next(holder.iter("{*}nitf"), None) is None:
                bodies = list(find_all(holder, ".//body")) or [holder]
            if any(first(body, ".") for body in bodies):
                return "\n".join(map(inner_markup, bodies))
    return ""


def _code(value: str) -> str:
    """`stat:canceled` and its long form, a URI, both give `canceled`."""
    return value.replace("/", ":").rpartition(":")[2].lower()
