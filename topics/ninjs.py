"""An export as IPTC ninjs: the day is a composite of topics, and each topic a composite of articles."""

import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

Item = dict[str, Any]
_NOT_IN_URI = re.compile(r"[^\w\-.~:/?#@!$&'()*+,;=%]|%(?![0-9A-Fa-f]{2})|#(?=.*#)", re.ASCII)
_ORIGIN = re.compile(r"[^/]*//\[[^/]*|")  # the brackets of an IPv6 host stay


def ninjs(export: Item, at: datetime) -> Item:
    """Version 3.1. An article that was taken back is `canceled`, or `withheld` if it is under embargo."""
    day, created = export["day"] or "batch", _time(at)
    topics = [_topic(day, topic, created) for topic in export["topics"]]
    return {
        "standard": _standard("3.1"),
        "uri": f"urn:newstree:day:{day}",
        "type": "composite",
        "pubStatus": "usable",
        "versionCreated": created,
        "headlines": [{"role": "main", "value": f"Topics, {day}"}],
        "associations": topics + [_removed(article, created) for article in export.get("removed", ())],
    }


def ninjs_1(export: Item, at: datetime) -> Item:
    """Version 1.6."""
    return {"$standard": _standard("1.6")} | _older(ninjs(export, at))


def _topic(day: str, topic: Item, created: str) -> Item:
    return {
        "name": topic["id"].replace("-", "_"),
        "rel": "topic",
        "uri": f"urn:newstree:day:{day}:{topic['id']}",
        "type": "composite",
        "pubStatus": "usable",
        "versionCreated": created,
        "headlines": [{"role": "main", "value": topic["label"]}],
        "subjects": [{"name": keyword, "rel": "keyword"} for keyword in topic["keywords"]],
        "altIds": [{"role": "topic", "value": topic["id"]}, {"role": "story", "value": topic["story_id"]}],
        "associations": [_article(article) for article in topic["articles"]],
    }


def _reference(article: Item) -> Item:
    return {
        "name": article["uid"].replace("-", "_"),
        "uri": f"urn:newstree:article:{article['uid']}",
        "type": "text",
        "representationType": "partial",
        "altIds": [{"role": "source", "value": article["id"]}],
        "infoSources": [{"name": article["source"]}] if article["source"] else [],
    }


def _article(article: Item) -> Item:
    item = _reference(article) | {
        "rel": "reprint" if article["copy_of"] else "article",
        "pubStatus": "usable",
        "headlines": [{"role": "main", "value": article["title"]}],
    }
    if article["language"]:
        item["language"] = article["language"]
    if article["published_at"]:
        item["versionCreated"] = _time(datetime.fromisoformat(article["published_at"]))
    if article["url"]:
        item["renditions"] = [{"name": "web", "href": _uri(article["url"])}]
    return item


def _removed(article: Item, created: str) -> Item:
    status = "withheld" if article["reason"] == "embargoed" else "canceled"
    return _reference(article) | {"rel": "removed", "pubStatus": status, "versionCreated": created}


def _older(item: Item) -> Item:
    """Version 1 has keys in lower case, and objects by name where later versions have lists."""
    older = {
        key.lower(): item[key] for key in ("uri", "type", "pubStatus", "versionCreated", "language") if key in item
    }
    if "representationType" in item:
        older["representationtype"] = "incomplete"
    if "headlines" in item:
        older["headline"] = item["headlines"][0]["value"]
    if "subjects" in item:  # Superdesk files a subject under its code
        older["subject"] = [subject | {"code": subject["name"]} for subject in item["subjects"]]
    if "infoSources" in item:
        older["infosource"] = item["infoSources"]
    if "altIds" in item:
        older["altids"] = {alt["role"]: alt["value"] for alt in item["altIds"]}
    if "renditions" in item:
        older["renditions"] = {rendition["name"]: {"href": rendition["href"]} for rendition in item["renditions"]}
    if "associations" in item:
        older["associations"] = {part["name"]: _older(part) for part in item["associations"]}
    return older


def _standard(version: str) -> Item:
    return {"name": "ninjs", "version": version, "schema": f"http://www.iptc.org/std/ninjs/ninjs-schema_{version}.json"}


def _time(moment: datetime) -> str:
    """In UTC and whole seconds, as Superdesk's parser demands."""
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _uri(link: str) -> str:
    """Links come with spaces and Chinese in them, which a URI may not have."""
    start = _ORIGIN.match(link).end()  # type: ignore[union-attr]
    return link[:start] + _NOT_IN_URI.sub(lambda found: quote(found[0], safe=""), link[start:])
