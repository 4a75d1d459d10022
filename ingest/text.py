"""Headlines and bodies as plain text, whether they came as text or as HTML."""

import html
import re
import unicodedata

from ingest.limits import MAX_HTML_DEPTH, UnreadableError

# An opening tag alone proves nothing: headlines speak of <div>, and wires write tickers as <AAPL.O>.
_MARKUP = re.compile(r"</[a-z][\w:.-]*\s*>|<(?:br|hr|p)\s*/?>|<[a-z]\w*\s+[\w-]+=[^<>]*>|<!--[^<>]*-->", re.IGNORECASE)
_BREAKS = re.compile(r"<(?:p|br)\b", re.IGNORECASE)
_WRAP = re.compile(r"(?<!\n)\n(?!\n)")
_ENTITY = re.compile(r"&(?:[a-zA-Z]\w{1,31}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_CUT_MARKER = re.compile(r"\[\+?\d[\d,]* chars\]$")
_PIECE = 20_000
_HIDDEN = frozenset(
    ["script", "style", "head", "title", "template", "noscript", "svg", "iframe", "figcaption", "media"]
)
_BLOCKS = re.compile(r"p|br|hr|div|li|[uod]l|d[td]|hl?\d|tr|table|pre|blockquote|section|article|figure|block|bq")


def plain_body(text: str) -> str:
    """One paragraph a line, without the `[+2872 chars]` with which news APIs end a cut text."""
    text = _without_markup(text)
    text = "\n".join(filter(None, map(_tidy, text.splitlines())))
    if text.endswith(" chars]"):
        text = _CUT_MARKER.sub("", text).rstrip()
    return unicodedata.normalize("NFC", text)


def plain_line(text: str) -> str:
    return unicodedata.normalize("NFC", _tidy(_without_markup(text)))


def printable(text: str) -> str:
    """Drop what no database or page can hold: NUL, other control characters and lone surrogates."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def _tidy(line: str) -> str:
    if line.isprintable() and "  " not in line:
        return line.strip()
    return " ".join(printable(line).split())


def _without_markup(text: str) -> str:
    if "<" in text and _MARKUP.search(text):
        return _decoded(_html_text(text))
    if "&" not in text:
        return text
    # Feeds often escape their HTML once too often.
    text = _decoded(text)
    return _decoded(_html_text(text) if "</" in text and _MARKUP.search(text) else text)


def _decoded(text: str) -> str:
    """Only entities with their semicolon, since html.unescape alone would make `?a=1&copy=2` into `?a=1©=2`."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _html_text(markup: str) -> str:
    from lxml import etree

    markup = printable(markup).replace("\r\n", "\n").replace("<![CDATA[", "").replace("]]>", "")
    if _BREAKS.search(markup):
        markup = _WRAP.sub(" ", markup)
    parser = etree.HTMLParser(target=_TextGatherer(), huge_tree=True)
    parser.feed("<body>")
    # In pieces, since an error in the target stops the parser only at the end of one.
    for start in range(0, len(markup), _PIECE):
        parser.feed(markup[start : start + _PIECE])
    return parser.close()


class _TextGatherer:
    """A target for lxml's parser. It builds no tree, which would silently drop text below 256 levels."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.hidden = 0
        self.depth = 0

    def start(self, tag: str, attributes: object) -> None:
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def _edge(self, tag: str, step: int) -> None:
        self.depth += step
        if self.depth > MAX_HTML_DEPTH:
            raise UnreadableError(f"its HTML is nested deeper than the limit of {MAX_HTML_DEPTH:,} levels")
        tag = tag.rpartition(":")[2]
        if tag in _HIDDEN:
            self.hidden += step
        elif _BLOCKS.fullmatch(tag):
            self.parts.append("\n")
        elif tag in ("td", "th"):
            self.parts.append(" ")

    def data(self, text: str) -> None:
        if not self.hidden:
            self.parts.append(text)

    def close(self) -> str:
        return "".join(self.parts)
