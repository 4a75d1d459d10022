"""One article from its web page: trafilatura finds the text, and the page's own markup gives the rest."""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from lxml import etree, html

from ingest.fields import as_text
from ingest.intake import Intake
from ingest.limits import MAX_PAGE_CHARACTERS, UnreadableError
from ingest.text import plain_line, printable

_DATE_NAMES = (
    "article:published_time",
    "og:published_time",
    "datepublished",
    "pubdate",
    "publishdate",
    "dc.date.issued",
)
_ERROR_TITLE = re.compile(
    r"^(?:error\W*)?[45]\d\d\W*(?:$|error|not found|forbidden|bad |service |internal |gateway |too many|unauthori)"
    r"|^(?:page not found|not found|access denied|just a moment|attention required|service unavailable|bad gateway"
    r"|forbidden|error|页面不存在)\W*(?:$|[|-])",
    re.IGNORECASE,
)


def read(text: str, intake: Intake, expected: bool) -> None:
    """Unless a page was `expected`, as from a saved .html file, it must declare itself a dated article."""
    intake.reading.format = "HTML page"
    page = _parsed(text)
    meta = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): tag.get("content", "")
        for tag in reversed(page.findall(".//meta"))
    }
    linked = next(_linked_articles(page), {})
    dates = [as_text(linked.get("datePublished")), *(meta.get(name, "") for name in _DATE_NAMES)]
    title = _headline(page, [as_text(linked.get("headline")), meta.get("og:title", ""), page.findtext(".//title", "")])
    if not any(dates) and (not expected or _ERROR_TITLE.search(title)):
        feeds = page.xpath("//link[@rel='alternate'][contains(@type, 'rss') or contains(@type, 'atom')]/@href")
        raise UnreadableError(
            f"it is an HTML page ({title[:80]!r}), not a feed or an article"
            + (f"; the page names a feed at {feeds[0][:200]}" if feeds else "")
        )
    dates += page.xpath("//*[@itemprop='datePublished']/@datetime | //article//time/@datetime")[:1]
    item = {
        "title": title,
        "url": next(iter(page.xpath("//link[@rel='canonical']/@href")), "") or meta.get("og:url") or intake.base,
        "source": meta.get("og:site_name") or as_text(linked.get("publisher")),
        "language": page.get("lang", ""),
        "section": meta.get("article:section") or as_text(linked.get("articleSection")),
        "published_at": [*filter(None, dates)] or _shown_date(page),
        "body": _body(page).removeprefix(f"{title}\n")
        or as_text(linked.get("articleBody"))
        or meta.get("og:description", ""),
    }
    intake.add("the page", item)


def body_of(text: str) -> str:
    return _body(_parsed(text))


def _parsed(text: str) -> html.HtmlElement:
    if len(text) > MAX_PAGE_CHARACTERS:
        raise UnreadableError(f"the page is longer than the limit of {MAX_PAGE_CHARACTERS:,} characters")
    try:
        return html.document_fromstring(printable(text).encode(), html.HTMLParser(encoding="utf-8"))
    except etree.LxmlError as error:
        raise UnreadableError("it is an empty page") from error


def _body(page: html.HtmlElement) -> str:
    return _extractor()(page, include_comments=False, include_tables=False) or ""


@cache
def _extractor() -> Callable[..., str | None]:
    # Its downloader, which is not used here, warns at import that SOCKS proxies would need another package.
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    return trafilatura.extract


def _shown_date(page: html.HtmlElement) -> list[str]:
    """The date as shown to readers, where a class or id says that it is one, or just below the headline."""
    shown = page.xpath("//*[contains(@class, 'date') or contains(@class, 'time') or contains(@id, 'time')]")
    shown += page.xpath("//h1/following::*[position() <= 3] | //h1/../following-sibling::*[1]")
    return [plain_line(element.text_content()[:300])[:60] for element in shown[:10]]


def _headline(page: html.HtmlElement, declared: list[str]) -> str:
    """The <h1> that is most like a declared title: that one often has the site's name on it, an <h1> may be a logo."""
    declared = [plain_line(title)[:300] for title in declared if title.strip()]
    headings = [text for heading in page.findall(".//h1")[:20] if (text := plain_line(heading.text_content()))]

    def likeness(heading: str) -> float:
        return max((SequenceMatcher(None, heading[:300], title).ratio() for title in declared), default=1)

    best = max(headings, key=likeness, default="")
    return best if best and (likeness(best) > 0.4 or len(best) > 30) else next(iter(declared), "")


def _linked_articles(page: html.HtmlElement) -> Iterator[dict[str, Any]]:
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, RecursionError):
            found = json.loads(script, strict=False)
            things = found.get("@graph", [found]) if isinstance(found, dict) else found
            for thing in things if isinstance(things, list) else []:
                if isinstance(thing, dict) and re.search("Article|Posting", as_text(thing.get("@type"))):
                    yield thing
