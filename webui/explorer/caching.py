"""Let a browser keep plotly.js, which takes longer to fetch and compile than all the rest of an opening."""

from flask import Flask, Response, request, request_finished


def install(app: Flask) -> None:
    request_finished.connect(_same_for_every_reader, app)


def _same_for_every_reader(_app: Flask, response: Response) -> None:
    """Flask-Login looks at the session on every request, so Flask adds `Vary: Cookie` after all other hooks have run.

    Each new session, theme or language would then throw the browser's copy away.
    """
    if request.endpoint == "plotly_js":
        response.vary = [name for name in response.vary if name != "Cookie"]
