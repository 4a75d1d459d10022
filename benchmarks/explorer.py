"""How fast the explorer is in Chromium, and whether it holds up under many editors.

    python benchmarks/explorer.py sqlite:///newstree.db [--day 2025-03-04] [--ingest FILE]

An SQLite database is copied first. On PostgreSQL the editors' changes are undone, but stay in the log.
"""

import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import click
import httpx
import numpy as np
import sqlalchemy as sa
from measuring import NEWSTREE
from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

OPENINGS = 5
PAUSE_SECONDS = 1.0
SETTLE_SECONDS = 5
CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--window-size=1440,900", "--remote-debugging-port=0", "--no-first-run"),
    *("--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]

# Each mark is taken once the frame that shows it has been painted.
WATCH = """
window.marks = {};
window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
new MutationObserver(() => {
  for (const [name, selector] of [["list", ".topic"], ["names", "#names a"], ["tree", "#plot .trace"]]) {
    if (!(name in marks) && document.querySelector(selector)) {
      marks[name] = null;
      painted().then((at) => (marks[name] = at));
    }
  }
}).observe(document, { childList: true, subtree: true });
"""
FOLLOW = """() => {
  window.delays = [];
  let moved;
  addEventListener("pointerrawupdate", (event) => (moved = event.timeStamp), true);
  const page = document.getElementById("main");
  new MutationObserver(async () => {
    const since = moved;
    if (page.hasAttribute("aria-busy") || !since) return;
    moved = null;
    delays.push((await painted()) - since);
    dispatchEvent(new Event("followed"));
  }).observe(page, { attributeFilter: ["aria-busy"] });
}"""
# Polling would take the cores from the browser and the server while they are being timed.
FOLLOWED = "done => delays.length > done || new Promise((end) => addEventListener('followed', end, { once: true }))"
LOADED = """() => performance.getEntries().filter((entry) => "transferSize" in entry)
  .map((entry) => [entry.name.includes("/plotly-"), entry.transferSize, entry.decodedBodySize])"""


@contextmanager
def serving(database: str, folder: str) -> Iterator[str]:
    """`newstree serve` on a free port, and its address."""
    command, environment = [NEWSTREE, "serve", "--port", "0"], os.environ | {"NEWSTREE_DB": database}
    with (
        Path(folder, "serve.log").open("w") as log,
        subprocess.Popen(command, env=environment, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            if not (address := re.search(r"http://\S+/", server.stdout.readline())):
                raise click.ClickException(Path(log.name).read_text())
            yield address.group()
        finally:
            server.terminate()


def opened(browser: Browser | BrowserContext, address: str) -> Page:
    """Given a browser, in a new profile, so with nothing cached."""
    page = browser.new_page()
    page.set_viewport_size({"width": 1440, "height": 900})
    page.add_init_script(WATCH)
    page.goto(address)
    wait_until(page, "marks.tree")
    return page


def wait_until(page: Page, condition: str) -> None:
    deadline = time.monotonic() + 60
    while not page.evaluate(condition):
        if time.monotonic() > deadline:
            raise click.ClickException(f"the page never came to {condition}")
        page.wait_for_timeout(40)


def opening(browser: Browser, address: str) -> dict[str, Any]:
    marks = []
    for _ in range(1 + OPENINGS):
        with closing(opened(browser, address)) as page:
            marks.append(page.evaluate("marks"))
            loaded = page.evaluate(LOADED)
    return {
        "first_opening_ms": {name: round(at) for name, at in marks[0].items()},
        "uncached_openings_median_ms": {name: round(np.median([one[name] for one in marks[1:]])) for name in marks[0]},
        "first_view_kb": {
            "sent": sum(sent for is_plotly, sent, _ in loaded if not is_plotly) // 1000,
            "unzipped": sum(size for is_plotly, _, size in loaded if not is_plotly) // 1000,
            "plotly_js_sent_once": sum(sent for is_plotly, sent, _ in loaded if is_plotly) // 1000,
        },
    }


def opening_unwatched(browser: Browser, address: str, folder: str) -> int:
    """A first visit with no debugger attached while it loads. With one, V8 parses most of plotly.js twice."""
    times = []
    for number in range(OPENINGS):
        profile = Path(folder, f"unwatched-{number}")
        command = [shutil.which("chromium") or browser.browser_type.executable_path, *CHROMIUM_FLAGS]
        with subprocess.Popen([*command, f"--user-data-dir={profile}"], stderr=subprocess.DEVNULL) as chromium:
            try:
                time.sleep(SETTLE_SECONDS)
                control = f"http://127.0.0.1:{(profile / 'DevToolsActivePort').read_text().split()[0]}"
                httpx.put(f"{control}/json/new?{address}", trust_env=False).raise_for_status()
                time.sleep(SETTLE_SECONDS)
                with closing(browser.browser_type.connect_over_cdp(control)) as attached:
                    [page] = [page for page in attached.contexts[0].pages if page.url.startswith("http")]
                    times.append(page.evaluate("performance.getEntriesByName('tree')[0].startTime"))
            finally:
                chromium.terminate()
    return round(np.median(times))


def reopening(browser: Browser, address: str, folder: str) -> dict[str, int]:
    """As on any morning but the first: Chromium has plotly.js on disk, and from the third visit compiled."""
    launch, marks = browser.browser_type.launch_persistent_context, []
    with closing(launch(Path(folder, "profile"), executable_path=shutil.which("chromium"))) as profile:
        for _ in range(2 + OPENINGS):
            with closing(opened(profile, address)) as page:
                marks.append(page.evaluate("marks"))
    return {name: round(np.median([one[name] for one in marks[2:]])) for name in marks[0]}


def moved_cut(browser: Browser, address: str, moves: int) -> dict[str, int]:
    """From the pointer's move to the painted list and colours, at heights over the whole tree, none of them twice."""
    with closing(opened(browser, address)) as page:
        line, plot = page.locator("#cut").bounding_box(), page.locator("#plot").bounding_box()
        y = plot["y"] + plot["height"] / 2
        page.mouse.move(line["x"] + line["width"] / 2, y)
        page.mouse.down()
        page.evaluate(FOLLOW)
        for done, share in enumerate(np.random.default_rng(0).permutation(np.linspace(0.05, 0.98, moves))):
            page.mouse.move(plot["x"] + share * plot["width"], y)
            page.evaluate(FOLLOWED, done)
        return spread(page.evaluate("delays"))


def editor(root: str, day: str, number: int, until: float) -> tuple[list[float], list[str], int]:
    """Moves the cut, searches, reads a topic, renames it and takes that back. Gives times, errors and changes."""
    chance, times, errors, changes = random.Random(number), [], [], 0

    def ask(method: str, path: str, json: Any = None, **query: Any) -> httpx.Response:
        time.sleep(chance.uniform(0, 2 * PAUSE_SECONDS))
        response = client.request(method, path, params={"day": day, **query}, json=json)
        times.append(1000 * response.elapsed.total_seconds())
        return response.raise_for_status()

    with httpx.Client(base_url=root, timeout=120, trust_env=False) as client:
        client.headers["X-CSRFToken"] = re.search(r'data-csrf="([^"]+)', ask("GET", "/").text)[1]
        while time.monotonic() < until:
            try:
                ask("GET", "/ui/view", height=round(chance.uniform(0.2, 0.95), 3))
                name = chance.choice(
                    [name for name in ask("GET", "/ui/view").json()["tree"]["names"] if "topic" in name]
                )
                renaming = {"action": "rename", "topic": name["topic"], "label": f"Editor {number}"}
                change = ask("POST", "/ui/edits", renaming).json()["id"]
                ask("GET", "/ui/view", q=name["text"].split()[0][:20])
                ask("GET", f"/topics/{name['topic']}")
                ask("POST", f"/ui/edits/{change}/undo", {})  # fails if the change was lost
                changes += 1
            except httpx.HTTPError as error:
                errors.append(str(error).splitlines()[0])
    return times, errors, changes


def crowd(root: str, day: str, editors: int, seconds: float) -> dict[str, Any]:
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(editors) as pool:
        times, errors, changes = zip(*pool.map(lambda n: editor(root, day, n, until), range(editors)), strict=True)
    every = [one for some in times for one in some]
    return {"requests": len(every), "changes": sum(changes), "errors": [e for some in errors for e in some]} | spread(
        every
    )


def spread(milliseconds: list[float]) -> dict[str, int]:
    return {"median_ms": round(np.median(milliseconds)), "p95_ms": round(np.percentile(milliseconds, 95))}


def copied(database: str, folder: str) -> str:
    url = sa.make_url(database)
    if url.get_backend_name() != "sqlite":
        return database
    source = sqlite3.connect(f"{Path(url.database).resolve().as_uri()}?mode=ro", uri=True)
    with closing(source), closing(sqlite3.connect(f"{folder}/copy.db")) as copy:
        source.backup(copy)
    return f"sqlite:///{folder}/copy.db"


@click.command(help=__doc__)
@click.argument("database")
@click.option("--day", default="", help="[default: the one that the explorer opens on]")
@click.option("--moves", default=100, show_default=True, help="Positions to drag the cut to.")
@click.option("--editors", default=20, show_default=True, help="Each pauses a second between requests. 0 for none.")
@click.option("--seconds", default=30, show_default=True, help="How long the editors work.")
@click.option("--ingest", type=click.Path(exists=True, resolve_path=True), help="Ingest this while the editors work.")
def main(database: str, day: str, moves: int, editors: int, seconds: int, ingest: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder, serving(url := copied(database, folder), folder) as root:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            figures = opening(browser, f"{root}?day={day}")
            figures["uncached_tree_without_debugger_ms"] = opening_unwatched(browser, f"{root}?day={day}", folder)
            figures["cached_openings_median_ms"] = reopening(browser, f"{root}?day={day}", folder)
            figures["moved_cut"] = moved_cut(browser, f"{root}?day={day}", moves)
        if editors and ingest:
            command = [NEWSTREE, "ingest", ingest]
            with subprocess.Popen(command, env=os.environ | {"NEWSTREE_DB": url}, cwd=folder) as job:
                figures["editors_during_ingest"] = rounds = []
                while job.poll() is None:  # to the end, so that they meet the swap of the day's tree
                    rounds.append(crowd(root, day, editors, seconds))
            figures["ingest_status"] = job.returncode
        elif editors:
            figures["editors"] = crowd(root, day, editors, seconds)
    click.echo(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
