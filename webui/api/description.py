"""The API's own description, and the schema of an export."""

from functools import cache
from pathlib import Path
from typing import Any

import orjson
import yaml
from flask import Blueprint, Response, request

from webui.api.answers import answer

OPENAPI = Path(__file__).with_name("openapi.yaml")
EXPORT_SCHEMA = Path(__file__).with_name("export.schema.json")

blueprint = Blueprint("description", __name__)


@blueprint.get("/openapi.json")
def openapi() -> Response:
    return answer(_whole_description() | {"servers": [{"url": request.script_root or "/"}]})


@blueprint.get("/export.schema.json")
def export_schema() -> Response:
    return answer(orjson.loads(EXPORT_SCHEMA.read_bytes()))


@cache
def _whole_description() -> dict[str, Any]:
    """With the export's schema taken in, since few tools can follow a reference with a token in hand."""
    inside = "#/components/schemas/"
    export = orjson.loads(EXPORT_SCHEMA.read_text("utf-8").replace("#/$defs/", inside))
    description = yaml.safe_load(OPENAPI.read_text("utf-8").replace(f"{EXPORT_SCHEMA.name}#/$defs/", inside))
    description["components"]["schemas"] |= export["$defs"]
    return description
