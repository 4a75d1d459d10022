"""The application on a port."""

import errno
import logging
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from waitress import create_server

from topics.config import Config
from topics.errors import NewstreeError
from topics.store import users
from topics.store.days import Days
from webui.access import MAX_REQUEST_BYTES
from webui.access.guard import is_loopback
from webui.app import create_app
from webui.compression import plotly_source

THREADS = 24
CONNECTIONS = 500  # a browser keeps up to six open


def serve(config: Config, host: str, port: int, announce: Callable[[str], None]) -> None:
    family, address = _resolve(host, port)
    exposed = not is_loopback(address[0])
    app = create_app(config, exposed=exposed)
    with app.extensions["days"].database.read() as connection:
        has_users = bool(users.listed(connection))
    if (exposed or config.public_url) and not has_users:
        where = f"on {host}" if exposed else f"at {config.public_url}"
        raise NewstreeError(f"serving {where} needs sign-in, and there is no user: run `newstree user add NAME` first")
    try:
        listener = socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise NewstreeError(f"port {port} is in use on {host}: choose another with --port") from error
        raise NewstreeError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    server = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=2 * MAX_REQUEST_BYTES,  # a little too much gets Flask's JSON error, and more is not read
        max_request_header_size=65536,
        clear_untrusted_proxy_headers=False,  # never believed, but the guard must see that they are there
        ident="Newstree",
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # warns of every request that waits a moment
    threading.Thread(target=_warm_up, args=[app.extensions["days"]], daemon=True).start()
    name = f"[{address[0]}]" if family == socket.AF_INET6 else address[0]
    local = f"http://{name}:{listener.getsockname()[1]}/"
    announce(f"Newstree is at {config.public_url}, through {local}" if config.public_url else f"Newstree is at {local}")
    server.run()


def _warm_up(days: Days) -> None:
    """Do now what the first visitor would wait for."""
    plotly_source(zipped=True)
    with suppress(NewstreeError):
        days.open(days.latest()).cut().page(0, 1)


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, tuple]:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise NewstreeError(f"{host!r} is no address of this machine") from error
    family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
    return family, address
