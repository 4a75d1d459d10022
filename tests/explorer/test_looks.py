"""Accessibility, themes, languages and small screens."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import webui
from webui.language import strings


def serious_faults(explorer):
    faults = Axe().run(explorer.page).response["violations"]
    return [(one["id"], one["nodes"][0]["html"]) for one in faults if one["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(sample_url, visit, export, theme):
    topic, explorer = export()["topics"][0], visit(outlet="Harbour Post")
    explorer.page.emulate_media(color_scheme=theme)
    explorer.choose(topic).click("#pin").tick(topic["articles"][0])
    assert serious_faults(explorer) == []
    explorer("#merge").click()
    expect(explorer("dialog")).to_be_visible()
    assert serious_faults(explorer) == []
    explorer.page.keyboard.press("Escape")
    explorer.click("#zoom-to").click("#tab-filler")("#filters summary").click()
    assert serious_faults(explorer) == []
    for address in ("?kmeans=4&q=bank", f"topics/{topic['id']}", "briefing"):
        assert serious_faults(explorer.go(address)) == [], address


def test_the_theme_recolours_the_tree_and_is_remembered(explorer):
    light = explorer.hues[0]
    explorer("#theme").click()
    dark = explorer.hues[0]
    assert dark != light and explorer.go("").hues[0] == dark
    assert "#hues" in explorer("#plot .js-line >> nth=0").evaluate("line => getComputedStyle(line).stroke")


def test_a_new_cookie_does_not_cost_the_browser_its_plotly(sample_url, make_app):
    client = make_app().test_client()
    script = client.get(re.search(r'data-plotly="([^"]+)', client.get("/").text)[1])
    assert list(script.vary) == ["Accept-Encoding"] and script.cache_control.immutable
    assert "Cookie" in client.get("/ui/view").vary


def test_chinese_on_a_tablet(explorer, export):
    explorer.page.set_viewport_size({"width": 820, "height": 1180})
    explorer.follow("#language").choose(topic := export()["topics"][0])
    assert explorer.texts("h1")[0].startswith("2025年3月5日")
    assert not re.search("[a-z]", "".join(explorer.texts("#tabs a, #grains a, .tools, .actions, .badge, #summary")))
    assert explorer("#list").bounding_box()["y"] > explorer("#plot").bounding_box()["y"] + 200
    for address in ("", f"topics/{topic['id']}", "briefing"):
        assert explorer.go(address).page.evaluate("document.documentElement.scrollWidth") == 820


def test_every_phrase_has_its_chinese():
    root = Path(webui.__file__).parent
    files = [*root.glob("templates/explorer/**/*.*"), *root.glob("explorer/*.py")]
    call = re.compile(r"""\b(?:_|translate)\(\s*(["'])(.+?)\1""")
    phrases = {phrase for file in files for _, phrase in call.findall(file.read_text())}
    assert len(phrases) > 100 and phrases - strings("zh").keys() <= {"{n}"}
