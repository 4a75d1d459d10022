"""Validators that never go to the network."""

import json
from functools import cache
from pathlib import Path

from jsonschema import validators
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from webui.api.description import EXPORT_SCHEMA

# ninjs refers to GeoJSON for places, which Newstree never writes.
OFFLINE = Registry().with_resource("https://geojson.org/schema/GeoJSON.json", DRAFT202012.create_resource(False))


@cache
def validator(form):
    version = {"ninjs": "3.1", "ninjs-1.6": "1.6"}.get(form)
    path = Path(__file__).with_name("ninjs") / f"ninjs-schema_{version}.json" if version else EXPORT_SCHEMA
    schema = json.loads(path.read_bytes())
    kind = validators.validator_for(schema)
    kind.check_schema(schema)
    assert {"uri", "date-time"} <= kind.FORMAT_CHECKER.checkers.keys(), "jsonschema's format checkers are missing"
    return kind(schema, registry=OFFLINE, format_checker=kind.FORMAT_CHECKER)
