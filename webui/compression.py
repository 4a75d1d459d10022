"""Gzip for answers, and plotly.js from the installed package."""

import gzip
from functools import cache
from importlib import metadata, resources

from flask import Flask, Response, request

# Pages are left out: they hold the CSRF token beside text from the address, which a compressed length gives away.
COMPRESSED = {"application/json", "application/octet-stream", "text/csv", "text/css", "text/javascript"}
SMALLEST = 1000


def install(app: Flask) -> None:
    app.add_url_rule(f"/plotly-{metadata.version('plotly')}.js", "plotly_js", plotly_js)
    app.after_request(compress)


def plotly_js() -> Response:
    zipped = bool(request.accept_encodings["gzip"])
    response = Response(plotly_source(zipped=zipped), mimetype="text/javascript")
    if zipped:
        response.content_encoding = "gzip"
    response.headers["Cache-Control"] = "public, max-age=31536000, immutable"  # the address names the version
    return response


@cache
def plotly_source(*, zipped: bool) -> bytes:
    source = (resources.files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    return gzip.compress(source, 6) if zipped else source


def compress(response: Response) -> Response:
    if response.mimetype not in COMPRESSED:
        return response
    response.vary.add("Accept-Encoding")
    if response.status_code != 200 or response.content_encoding or not request.accept_encodings["gzip"]:
        return response
    response.direct_passthrough = False  # a static file is read, to be compressed like the rest
    if len(data := response.get_data()) >= SMALLEST:
        response.set_data(gzip.compress(data, 4))
        response.content_encoding = "gzip"
        if tag := response.get_etag()[0]:
            response.set_etag(tag, weak=True)  # the same content, though not the same bytes
    return response
