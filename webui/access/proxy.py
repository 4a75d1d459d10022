"""The application at the address that a reverse proxy gives it."""

from collections.abc import Iterable
from urllib.parse import SplitResult, quote, unquote_to_bytes
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


class AtPublicUrl:
    """Scheme, host and path prefix come from `public_url`, so that no forwarding header has to be believed.

    The proxy may pass the prefix on or take it off.
    """

    def __init__(self, app: WSGIApplication, address: SplitResult) -> None:
        prefix = unquote_to_bytes(address.path.rstrip("/"))
        self.app, self.cookie_path = app, quote(prefix, safe="/!$&'()*+,:=@") or "/"
        self.prefix = prefix.decode("latin-1")  # as WSGI holds a path
        host = address.netloc.rpartition("@")[2].encode("idna").decode()
        self.fixed = {"SCRIPT_NAME": self.prefix, "HTTP_HOST": host, "wsgi.url_scheme": address.scheme}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if (environ["PATH_INFO"] + "/").startswith(self.prefix + "/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(self.prefix)
        environ.update(self.fixed)
        return self.app(environ, start_response)
