"""Run by .ci/installed with the installed Python, in the folder of a server that is starting."""

import importlib
import json
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import httpx
import lxml.html

PACKAGES = ("newstree", "ingest", "topics", "webui")
installed = Path(sysconfig.get_path("purelib"))

for package in PACKAGES:
    assert Path(importlib.import_module(package).__file__).is_relative_to(installed), f"{package} is from elsewhere"
tracked = subprocess.check_output(["git", "-C", sys.argv[1], "ls-tree", "-r", "--name-only", "HEAD", *PACKAGES])
missing = [name for name in tracked.decode().splitlines() if not (installed / name).exists()]
assert not missing, f"not in the package: {missing}"

deadline = time.monotonic() + 60
while not (said := [line for line in Path("serve.log").read_text().splitlines() if "Newstree is at" in line]):
    assert time.monotonic() < deadline, "the server did not start"
    time.sleep(0.1)

with httpx.Client(base_url=said[0].split()[-1], follow_redirects=True, trust_env=False, timeout=60) as client:

    def get(address):
        return client.get(address).raise_for_status()

    pages = lxml.html.fromstring(get("/").text).xpath("//header//nav//a/@href")
    assert len(pages) > 1, "the first page has no navigation"
    parts = {part for page in pages for part in lxml.html.fromstring(get(page).text).xpath("//link/@href|//@src")}
    assert all(get(part).content for part in parts)
    assert any(part.endswith(".css") for part in parts) and any("plotly" in part for part in parts)
    assert "尚未设置" in get("/deliveries?lang=zh").text
    assert get("/health").json()["status"] == "ok"
    assert "export" in get("/api/v1/openapi.json").json()["components"]["schemas"]
    exported = json.loads(Path("topics.json").read_bytes())
    assert exported["topics"] and exported == get("/api/v1/days/2025-03-05/topics").json()
