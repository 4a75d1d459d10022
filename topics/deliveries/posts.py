"""The posts of a WordPress site, through its REST API and an application password."""

from typing import Any

import httpx

from topics.config import Delivery
from topics.deliveries.calls import call, check
from topics.deliveries.place import UnreachableError, secret

Post = dict[str, Any]
STATUSES = "draft,pending,future,publish,private,trash"
_DELETED = "rest_post_invalid_id"
_NO_LONGER_OURS = ("rest_forbidden_context", "rest_forbidden")


class Posts:
    def __init__(self, place: Delivery) -> None:
        self._site = place.to
        self._auth = (place.user or "", secret(place))

    def get(self, post_id: int) -> Post | None:
        """None if it has been deleted. It has no text if this user may no longer edit it, as when it is published."""
        response = self._call("GET", f"/{post_id}", {"context": "edit"})
        if _code(response) == _DELETED:
            return None
        if response.status_code == 403 and _code(response) in _NO_LONGER_OURS:
            return {"id": post_id, "status": "closed"}
        return _post(_answer(response))

    def find(self, mark: str) -> Post | None:
        found = _answer(self._call("GET", "", {"context": "edit", "search": mark, "status": STATUSES}))
        posts = map(_post, found if isinstance(found, list) else [None])
        return next((post for post in posts if mark in post["content"]["raw"]), None)

    def write(self, post_id: int | None, title: str, content: str) -> Post:
        # An update names no status, so it cannot take back a post that was published a moment ago.
        fields = {"title": title, "content": content} | ({} if post_id else {"status": "draft"})
        return _post(_answer(self._call("POST", f"/{post_id}" if post_id else "", {}, json=fields)))

    def delete(self, post_id: int) -> None:
        """Past the trash, where the text could still be read."""
        _answer(self._call("DELETE", f"/{post_id}", {"force": "true"}))

    def _call(self, method: str, path: str, query: dict[str, str], **options: Any) -> httpx.Response:
        route = f"/wp/v2/posts{path}"
        if "rest_route=" in self._site:  # a site with plain permalinks has no /wp-json
            url, query = self._site.partition("?")[0], query | {"rest_route": route}
        else:
            url = f"{self._site.partition('/wp-json')[0].rstrip('/')}/wp-json{route}"
        return call(method, url, params=query, auth=self._auth, **options)


def _json(response: httpx.Response) -> Any:
    try:
        return response.json()
    except ValueError:
        return None


def _code(response: httpx.Response) -> str:
    answer = _json(response)
    code = str(answer.get("code", "")) if isinstance(answer, dict) and response.is_error else ""
    return code[:60] if code.isidentifier() else ""


def _answer(response: httpx.Response) -> Any:
    check(response, f" ({code})" if (code := _code(response)) else "")
    return _json(response)


def _post(answer: Any) -> Post:
    match answer:
        case {"id": int(), "status": str(), "title": {"raw": str()}, "content": {"raw": str()}}:
            return answer
    raise UnreachableError("its answer is not from the WordPress REST API; with plain permalinks, add /?rest_route=/")
