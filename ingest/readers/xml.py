"""XML without its DTD, so that no entity is ever expanded, and the few ways in which readers look into it."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import TypeAlias

from lxml import etree

from ingest.limits import UnreadableError
from ingest.text import printable

Element: TypeAlias = etree._Element

_BEFORE_ROOT = re.compile(
    r"""(?:[^<]++ | <\?.*?\?> | <!--.*?--> | <!(?:"[^"]*+" | '[^']*+' | [^\[>"']++)*+[\[>])*+""", re.VERBOSE | re.DOTALL
)
_LOOSE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#0*38|#x26);)", re.DOTALL)


class MalformedError(UnreadableError):
    """XML that is not well-formed, even with its loose ampersands and control characters mended."""


def from_root(text: str) -> str:
    """The document from its root element on. What stood before becomes empty lines, to keep line numbers true."""
    before = _BEFORE_ROOT.match(text)
    start = before.end() if before else 0
    return "\n" * text.count("\n", 0, start) + text[start:]


def parsed(document: str) -> Element:
    try:
        return _strictly(document)
    except MalformedError:
        # An entity such as &nbsp; stays in the text as written, where cleaning decodes those of HTML.
        return _strictly(_LOOSE_AMPERSAND.sub(lambda found: found[1] or "&amp;", printable(document)))


def _strictly(document: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(document.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            raise UnreadableError("its XML is nested deeper than the limit of 256 levels") from error
        raise MalformedError(f"not well-formed XML: {error.msg}") from error


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def find_all(element: Element, path: str) -> Iterator[Element]:
    """`path` is an ElementPath whose steps match in any namespace, since agencies use several or none."""
    return element.iterfind(_in_any_namespace(path))


@cache
def _in_any_namespace(path: str) -> str:
    return re.sub(r"(^|/)(?=\w)", r"\1{*}", path)


def first(element: Element, *paths: str) -> str:
    """The first text that is not blank at any of the paths. A path may end in `@attribute`."""
    for path in paths:
        steps, _, attribute = path.partition("@")
        for found in find_all(element, steps or "."):
            if text := (found.get(attribute, "") if attribute else "".join(found.itertext())).strip():
                return text
    return ""


def inner_markup(element: Element) -> str:
    """An element's content for cleaning: its text, or its XHTML if it has children."""
    if not len(element):
        return element.text or ""
    children = (etree.tostring(child, encoding="unicode", method="html") for child in element)
    return f"<div>{escape(element.text or '')}{''.join(children)}</div>"


def language_of(element: Element) -> str:
    return element.get("{http://www.w3.org/XML/1998/namespace}lang", "")


def raw(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)
