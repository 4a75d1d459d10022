"""ninjs 1 to 3. Real items break the schema, so nothing is validated."""

import re
from typing import Any

from ingest.fields import as_text

_MARKS = frozenset(["versioncreated", "versionCreated", "pubstatus", "pubStatus", "firstcreated", "firstCreated"])
_TEXTS = frozenset(["headline", "headlines", "body_text", "body_html", "body_xhtml", "bodies", "renditions"])
_NOT_TEXT = ("picture", "graphic", "video", "audio", "component", "event", "planning")
_BODIES = ("body_text", "body_html", "body_xhtml", "bodies", "description_text", "description_html", "descriptions")


def is_item(record: dict[str, Any]) -> bool:
    return not _MARKS.isdisjoint(record) or (
        "uri" in record and "web_url" not in record and not _TEXTS.isdisjoint(record)
    )


def item_of(record: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any] | None:
    """None for a picture or a bare package. `usual` is what the record gives under the usual names of fields."""
    record = {key.lower(): value for key, value in record.items()}

    def first(*keys: str) -> str:
        return next(filter(None, (_main(record.get(key)) for key in keys)), "")

    body, kind, status = first(*_BODIES) or usual.get("body", ""), first("type"), first("pubstatus")
    if kind in _NOT_TEXT or (kind == "composite" and not body and status in ("", "usable")):
        return None
    uri = first("uri")
    # AP's uri is a call to its API, which differs from one delivery of an item to the next.
    stable_id = as_text(record["altids"].get("itemid")) if isinstance(record.get("altids"), dict) else ""
    return usual | {
        "id": stable_id or first("guid") or uri or usual.get("id", ""),
        "title": first("headline", "headlines") or usual.get("title", ""),
        "body": body,
        "published_at": [first(key) for key in ("versioncreated", "firstcreated", "contentcreated")]
        + usual.get("published_at", []),
        "source": usual.get("source") or first("copyrightholder", "infosource", "infosources") or provider_in(uri),
        "url": usual.get("url") or ("" if stable_id or not uri.startswith("http") else uri),
    }


def packaged(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The stories that a package carries whole, not only by reference, under its embargo or withdrawal."""
    terms = {key: value for key, value in record.items() if key.lower().startswith("embargo") and value}
    status = {key: value for key, value in record.items() if key.lower() == "pubstatus" and value != "usable"}
    associations = record.get("associations")
    parts = list(associations.values()) if isinstance(associations, dict) else associations
    return [
        terms | {key: value for key, value in part.items() if value} | status
        for part in (parts if isinstance(parts, list) and record.get("type") == "composite" else [])
        if isinstance(part, dict) and part.get("type") == "text" and any(map(part.get, _BODIES[:4]))
    ]


def provider_in(identifier: str) -> str:
    """The agency's domain in such as urn:newsml:example.com:20250304:17 or tag:example.com,2025:17."""
    found = re.match(r"(?:urn:newsml|tag):([\w-]+\.[\w.-]+)", identifier)
    return found[1] if found else ""


def _main(value: Any) -> str:
    """From version 2 on, headlines and bodies are lists whose entries have roles."""
    if isinstance(value, list):
        main = [entry for entry in value if isinstance(entry, dict) and as_text(entry.get("role")).endswith("main")]
        return next(filter(None, map(as_text, main + value)), "")
    return as_text(value)
