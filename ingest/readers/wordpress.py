"""WordPress posts, from its REST API or an export. Only what the public can read counts."""

import re
from typing import Any

from ingest.fields import as_text

_SHORTCODE = re.compile(
    r"\[(caption|embed)\b[^\[\]]*\][^\[]*\[/\1\]|\[/[a-z_][\w-]*\]|\[[a-z_][\w-]*\s+[\w-]+=[^\[\]]*\]|\[(?:gallery|[a-z]+_\w+)\]"
)


def is_item(record: dict[str, Any]) -> bool:
    return "date_gmt" in record


def item_of(post: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any] | None:
    """A post of the REST API; None for a draft or an attachment."""
    if post.get("status", "publish") != "publish" or post.get("type") == "attachment":
        return None
    return usual | {"published_at": [_in_utc(post["date_gmt"]), as_text(post.get("date"))], "section": ""}


def exported_item_of(post: dict[str, str], usual: dict[str, Any]) -> dict[str, Any] | None:
    """An item of an export (WXR), which also holds pages, menus, attachments and drafts."""
    if (
        post.get("wp:post_type") != "post"
        or post.get("wp:status", "publish") != "publish"
        or post.get("wp:post_password")
    ):
        return None
    dates = [_in_utc(post.get("wp:post_date_gmt")), *usual.get("published_at", []), post.get("wp:post_date", "")]
    body = usual.get("body", "")
    for name in set(re.findall(r"\[/([a-z_][\w-]*)\]", body)[:100]) - {"caption", "embed"}:
        body = body.replace(f"[{name}]", "")
    return usual | {
        "id": post.get("wp:post_id") or usual.get("id"),
        "published_at": dates,
        "body": _SHORTCODE.sub("", body),
    }


def _in_utc(spelling: Any) -> str:
    """WordPress writes its GMT dates with no zone."""
    return as_text(spelling).strip().removesuffix("Z") + "Z"
