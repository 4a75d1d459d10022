import os
import subprocess
import sys
import threading

import pytest
from jsonschema import Draft202012Validator
from waitress import create_server


def test_every_route_is_described_and_answers_as_described(sample_url, start_app):
    app = start_app()
    client = app.test_client()
    description = client.get("/api/v1/openapi.json").json
    routes = {rule.rule.translate(str.maketrans("<>", "{}")) for rule in app.url_map.iter_rules()}
    assert {route for route in routes if route.startswith("/api/")} ^ description["paths"].keys() == {
        "/api/v1/openapi.json",
        "/health",
    }
    topic = client.get("/api/v1/days/latest/topics").json["topics"][0]
    real = {"day": "2025-03-05", "story_id": topic["story_id"], "uid": topic["articles"][0]["uid"]}
    for path, operations in description["paths"].items():
        response = client.get(path.format(**real) + ("?q=bridge" if "search" in path else ""))
        assert response.status_code == 200
        schema = operations["get"]["responses"]["200"]["content"]["application/json"]["schema"]
        whole = schema | {"components": description["components"]}
        Draft202012Validator(whole, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(response.json)


@pytest.fixture
def address(sample_url, start_app):
    server = create_server(start_app(), host="127.0.0.1", port=0)
    (thread := threading.Thread(target=server.run, daemon=True)).start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.trigger.pull_trigger(server.close)
    thread.join(5)


def test_schemathesis_finds_no_fault(address):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{address}/api/v1/openapi.json", "--url", address]
    # OpenAPI cannot say that height, topics and kmeans exclude each other, so some valid-looking requests get a 400.
    options = ["--checks=all", "--exclude-checks=positive_data_acceptance", "--max-examples=20", "--seed=1"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, env=os.environ | {"NO_COLOR": "1"})
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 8" in done.stdout
