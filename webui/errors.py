"""A failure as JSON for a program, and as a page for a person."""

from flask import Flask, Response, current_app, g, jsonify, render_template, request
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from topics.errors import NewstreeError, NotFoundError, StoreError
from webui.language import translate

# In place of Werkzeug's own wording, which is long, and has no translation.
MESSAGES = {
    404: "There is nothing at this address.",
    405: "This address does not take that kind of request.",
    413: "The request is too large.",
    500: "Something went wrong in Newstree. The server's log has the cause.",
}


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(CSRFError, lambda _: failure(400, "This page is out of date. Load it again."))
    app.register_error_handler(NotFoundError, lambda error: failure(404, str(error)))
    app.register_error_handler(NewstreeError, lambda error: failure(400, str(error)))
    app.register_error_handler(StoreError, _store_failed)


def wants_json() -> bool:
    return request.path.startswith(("/api/", "/ui/"))


def failure(status: int, message: str) -> Response:
    if not request.path.startswith("/api/"):
        message = translate(message)
    if wants_json():
        response = jsonify(error={"status": status, "message": message})
    else:
        response = Response(render_template("error.html", status=status, message=message))
    response.status_code = status
    return response


def _refused(error: HTTPException) -> Response:
    status, message = error.code or 500, error.description or error.name
    response = failure(status, MESSAGES.get(status, message) if message == type(error).description else message)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _store_failed(error: StoreError) -> Response:
    g.store_failed = True
    current_app.logger.error("%s", error)  # names the database, which is not for every visitor to read
    return failure(503, "The database cannot be reached. The server's log has the cause.")
