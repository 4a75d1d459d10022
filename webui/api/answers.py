"""JSON with an ETag, and the headers of a page."""

from typing import Any

import orjson
from flask import Response, request, url_for


def answer(document: Any, *, following: int | None = None, total: int | None = None) -> Response:
    """`following` is the offset of the next page. Paging goes in headers, so that the body stays that of an export.

    The ETag is a digest of the answer alone, so it does not move when something withheld arrives.
    """
    response = Response(orjson.dumps(document), mimetype="application/json")
    if following is not None:
        query = {name: value for name, value in request.args.items() if name != "_"} | {"offset": following}
        link = url_for(request.endpoint or "", **(request.view_args or {}), **query)  # type: ignore[arg-type]
        response.headers["Link"] = f'<{link}>; rel="next"'
    if total is not None:
        response.headers["X-Total-Count"] = str(total)
    response.add_etag()
    # A page may stay as it is while the list grows past it.
    response.set_etag(f"{response.get_etag()[0]}-{total}-{following}", weak=True)
    response.make_conditional(request)
    return response


def next_offset(offset: int, limit: int | None, total: int) -> int | None:
    return offset + limit if limit and offset + limit < total else None
