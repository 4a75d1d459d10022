import json
import re
from datetime import UTC, datetime
from pathlib import Path

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.safety.serving import accessibility_faults
from topics.edits import Edit
from topics.store import edits

DAY = "2025-03-04"
PARTS = ("map", "kmeans", "dbscan", "silhouettes")
NEWS = [
    "Harbour bridge closes after ship strike",
    "Ship strike closes harbour bridge to traffic",
    "Harbour bridge shut as ship strike is investigated",
    "Central bank cuts interest rates",
    "Interest rates cut by central bank as inflation eases",
    "Rare orchid blooms in mountain village",
]


def ask(client, part, query=""):
    answer = client.get(f"/ui/diagnostics/{DAY}/{part}?{query}")
    assert answer.status_code == 200, answer.text
    assert "NaN" not in answer.text and "Infinity" not in answer.text
    return answer.json


def text_of(answer, element):
    return lxml.html.fromstring(answer["html"]).get_element_by_id(element).text_content()


@pytest.mark.parametrize(
    "rows",
    [NEWS[:1], NEWS[:2], NEWS, NEWS[:1] * 30, ["🙂", "🎉🎉", "the and of"], [f"Ferry {'a' * n}" for n in range(1, 14)]],
    ids=["one", "two", "six", "copies", "no-words", "alike"],
)
def test_a_tiny_or_odd_day_has_every_part(ingest, make_app, rows):
    ingest(rows)
    client = make_app().test_client()
    for query in ("", "k=16&radius=0.01&min_points=10", "k=1&radius=2"):
        answers = {part: ask(client, part, query) for part in PARTS}
        assert sum(int(text_of(answers["dbscan"], role)) for role in ("core", "border", "noise")) == len(rows)
        assert len(answers["map"]["x"]) == len(answers["dbscan"]["role"]) == len(answers["kmeans"]["group"])


def test_an_empty_store_says_what_to_do(database_url, make_app):
    assert "newstree ingest" in make_app().test_client().get("/diagnostics").text


def test_bad_settings_are_named(ingest, make_app):
    ingest(NEWS)
    client = make_app().test_client()
    for query in ("radius=nan", "radius=0", "radius=far", "min_points=11", "min_points=2.5", "k=0", "k=999"):
        answer = client.get(f"/ui/diagnostics/{DAY}/silhouettes?{query}")
        assert answer.status_code == 400
        assert query[:3].strip("=09") in answer.json["error"]["message"].lower()
    assert client.get("/ui/diagnostics/2001-01-01/map").status_code == 404


@pytest.mark.parametrize("query", ["", "radius=0.9&min_points=3", "radius=0.02"])
def test_the_config_lines_give_the_noise_that_was_shown(ingest, make_app, cli, jsonl, query):
    ingest(NEWS)
    client = make_app().test_client()
    shown = ask(client, "dbscan", query)
    headlines = ask(client, "map")["headlines"]
    noise = {title for title, role in zip(headlines, shown["role"], strict=True) if role in ("noise", "lost")}
    assert noise == {"": set(NEWS[5:]), "radius=0.02": set(NEWS)}.get(query, set(NEWS[3:]))
    Path("config.yaml").write_text(text_of(shown, "config"))
    result = json.loads(cli("cluster", "--method", "tfidf", jsonl([{"title": title} for title in NEWS])).stdout)
    assert {article["title"] for article in result["noise"]} == noise


def test_withheld_and_hidden_articles_never_show_or_count(ingest, make_app):
    secret = {"title": "Rare orchid blooms in mountain village zeppelin", "embargo_until": "2999-01-01T00:00:00Z"}
    ingest([*NEWS, secret])
    app = make_app()
    client, days = app.test_client(), app.extensions["days"]

    def everything():
        return json.dumps([ask(client, part, query) for part in PARTS for query in ("", "radius=0.01")]).lower()

    assert "zeppelin" not in everything() and "central bank" in everything()
    assert "orchid" in text_of(ask(client, "dbscan"), "noise-list")  # its only neighbour is under embargo
    build = days.open(DAY).build
    uids = [uid for uid, title in zip(build.uid, build.title, strict=True) if "bank" in title]
    with days.database.write() as connection:
        edits.append(connection, Edit(action="hide", uids=uids, editor="ann", at=datetime.now(UTC)))
    assert "bank" not in everything()
    assert text_of(ask(client, "dbscan"), "core") == "3"


def drawn(page, address):
    page.goto(address)
    expect(page.locator(".chart.js-plotly-plot")).to_have_count(5, timeout=90_000)


def test_tuning_in_a_browser(sample_url, serve, new_page, cli):
    server, page, asked = serve(), new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    drawn(page, f"{server.url}diagnostics?day=2025-03-05")
    expect(page.locator("#elbow .annotation")).to_have_text(f"Suggested K = {page.input_value('#k')}")
    stored = page.inner_text("#noise")
    assert not accessibility_faults(page)

    page.get_by_role("slider", name="Radius").fill("0.2")
    page.locator("#min_points").press("ArrowRight")
    expect(page.locator("#config")).to_have_text("noise:\n  radius: 0.2\n  min_points: 3")
    expect(page.locator("#lost-heading")).to_contain_text("would become noise")
    expect(page.locator("#distances")).to_contain_text("Radius 0.200")
    assert int(page.inner_text("#noise")) > int(stored)
    page.locator("#k").fill("3")
    expect(page.locator("#map .annotation")).to_have_count(3)
    expect(page.locator("#fits")).to_contain_text("K-means, K = 3")
    exported = json.loads(cli("export", "--day", "2025-03-05", "--kmeans", 3).stdout)["topics"]
    expect(page.locator("[data-slot=kmeans-groups] .name")).to_have_text([topic["label"] for topic in exported])
    expect(page.get_by_role("link", name="3 groups")).to_have_attribute("href", "/?day=2025-03-05&kmeans=3")

    colleague = new_page(locale="zh-CN", color_scheme="dark", viewport={"width": 820, "height": 1100})
    drawn(colleague, page.url)
    expect(colleague.locator("#lost-heading")).to_contain_text("将变为噪声")
    assert colleague.inner_text("#config") == page.inner_text("#config")
    assert colleague.evaluate("document.documentElement.scrollWidth") == 820
    assert not accessibility_faults(colleague)

    page.get_by_role("button", name="Back to the stored settings").click()
    expect(page.locator("#noise")).to_have_text(stored)
    page.locator("#distances .nsewdrag").click(force=True)
    expect(page).to_have_url(re.compile("radius="))
    assert page.errors == colleague.errors == []
    assert all(address.startswith(server.url) for address in asked)


def test_markup_stays_text_and_a_lost_server_is_reported(ingest, serve, new_page):
    marked = 'Odd <a href="/x">link</a> &amp; <b>bold</b> %{x}'
    ingest([*NEWS[:3], {"title": "placeholder", "url": "javascript:alert(1)"}])
    server, page = serve(), new_page()

    def with_markup(route):
        # Ingest strips tags from a title, so they are put in on the way to the page.
        answer = route.fetch().json()
        for key in {"headlines", "names"} & set(answer):
            answer[key] = [marked] * len(answer[key])
        route.fulfill(json=answer)

    page.route("**/ui/diagnostics/**", with_markup)
    drawn(page, f"{server.url}diagnostics")
    expect(page.locator("#map .annotation").first).to_contain_text('<a href="/x">link</a> &amp;')
    page.locator("#map .point").first.hover(force=True)
    expect(page.locator("#map .hovertext")).to_contain_text(marked)
    expect(page.locator("#noise-list")).to_contain_text("placeholder")
    expect(page.locator("#map a, #noise-list a")).to_have_count(0)
    assert page.errors == []
    page.route("**/ui/diagnostics/**", lambda route: route.abort())
    page.locator("#radius").fill("0.3")
    expect(page.get_by_role("alert")).to_have_text("The server does not answer.")
