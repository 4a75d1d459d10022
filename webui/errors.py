"""A failure as JSON for a program, and as a page for a person."""

from flask import Flask, Response, current_app, jsonify, request
from werkzeug.exceptions import HTTPException

from topics.errors import NewstreeError, NotFoundError, StoreError


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(NotFoundError, lambda error: failure(404, str(error)))
    app.register_error_handler(NewstreeError, lambda error: failure(400, str(error)))
    app.register_error_handler(StoreError, _store_failed)


def wants_json() -> bool:
    return request.path.startswith(("/api/", "/ui/"))


def failure(status: int, message: str) -> Response:
    if wants_json():
        response = jsonify(error={"status": status, "message": message})
    else:
        response = Response(message, mimetype="text/plain")
    response.status_code = status
    return response


def _refused(error: HTTPException) -> Response:
    response = failure(error.code or 500, error.description or error.name)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _store_failed(error: StoreError) -> Response:
    current_app.logger.error("%s", error)  # names the database, which is not for every visitor to read
    return failure(503, "The database cannot be reached. The server's log has the cause.")
