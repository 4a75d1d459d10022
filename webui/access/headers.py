"""What a browser may do with an answer."""

import base64
import hashlib
import re
from functools import cache

from flask import Response, request

from webui.compression import plotly_source

# What plotly.js writes into a style attribute for <b> and <i> in a label.
LABEL_STYLES = (b"font-weight:bold", b"font-style:italic")
ALWAYS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # an address may hold a search, which is no outlet's business
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def protect(response: Response) -> Response:
    response.headers.update(ALWAYS)
    if not request.is_secure:
        del response.headers["Cross-Origin-Opener-Policy"]  # over plain HTTP a browser ignores it, with an error
    response.headers["Content-Security-Policy"] = policy()
    if response.mimetype == "text/html":
        response.headers["Cache-Control"] = "no-store"
    else:
        response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


@cache
def policy() -> str:
    """No inline script or style and no eval. The style sheets that plotly.js adds are let in by their hashes."""
    sheets = [b"", *re.findall(rb"\.textContent=`(\.maplibregl-[^`]*)`", plotly_source(zipped=False))]
    directives = (
        "default-src 'none'",
        "script-src 'self'",
        f"style-src 'self' {' '.join(map(_hash, sheets))}",
        f"style-src-attr 'unsafe-hashes' {' '.join(map(_hash, LABEL_STYLES))}",
        "img-src 'self' data:",
        "connect-src 'self'",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    )
    return "; ".join(directives)


def _hash(text: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text).digest()).decode()}'"
