"""Every article in these tests is fictional."""

import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from ingest.sources import read_sources
from topics.config import Config, Source


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save text or bytes under a name and read it, with any settings of the source or the config."""
    folder = tmp_path_factory.mktemp("files")

    def read(name, content, config=None, /, **settings):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        [reading] = read_sources([Source(location=str(path), **settings)], Config(**config or {}))
        return reading

    return read


@pytest.fixture(scope="session")
def rss():
    """A feed of items, each given by its title or as XML."""

    def rss(*items):
        inner = "\n".join(f"<item>{item if '<' in item else f'<title>{item}</title>'}</item>" for item in items)
        return f'<?xml version="1.0"?>\n<rss version="2.0"><channel><title>Port Post</title>\n{inner}</channel></rss>'

    return rss


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(SimpleNamespace(path=self.path, headers=self.headers))
        server.hits[self.path] += 1
        answer = server.routes.get(self.path) or server.routes.get(self.path.partition("?")[0], (404, {}, ""))
        if isinstance(answer, list):
            answer = answer.pop(0)
        if callable(answer):
            answer = answer(self)
        if answer is None:
            return
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve():
    """Start a loopback server. A route is a body, (status, headers, body), a function, or a list of them in turn."""
    servers = []

    def serve(routes):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.routes, server.requests, server.hits, server.over = routes, [], Counter(), threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *arguments: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield serve
    for server in servers:
        server.over.set()
        server.shutdown()
        server.server_close()
