"""The application on a port."""

from waitress import create_server

from topics.config import Config
from topics.errors import NewstreeError
from webui.app import create_app

THREADS = 24


def serve(config: Config, host: str, port: int) -> None:
    try:
        server = create_server(create_app(config), host=host, port=port, threads=THREADS)
    except OSError as error:
        raise NewstreeError(f"cannot listen on {host}:{port}: {error.strerror}; choose another with --port") from error
    print(f"Newstree is at http://{host}:{server.effective_port}/", flush=True)
    server.run()
