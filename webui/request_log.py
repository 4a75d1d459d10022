"""One line for each request: no query, header or body, since those hold searches, tokens and passwords."""

import logging
import time
from urllib.parse import quote

from flask import Flask, Response, g, request

log = logging.getLogger("webui.requests")


def install(app: Flask) -> None:
    app.before_request(_start)
    app.after_request(_record)


def _start() -> None:
    g.started = time.perf_counter()


def _record(response: Response) -> Response:
    if request.endpoint not in ("static", "plotly_js") or response.status_code >= 400:
        took = 1000 * (time.perf_counter() - g.get("started", time.perf_counter()))
        who = request.remote_addr, g.get("name", "-")
        log.info("%s %s %s %s %d %.0f ms", *who, request.method, quote(request.path)[:300], response.status_code, took)
    return response
