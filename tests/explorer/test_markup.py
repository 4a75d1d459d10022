"""What a source writes is shown as text, and never runs."""

import sqlalchemy as sa
from playwright.sync_api import expect

from tests.news import BRIDGE, UNRELATED, articles
from topics.store.database import Database
from topics.store.tables import articles as stored

MARKUP = '<img src=x onerror=alert(1)><b>bold</b> <a href="javascript:alert(2)">'
FORGED = "main img, main b:text-is('bold'), a[href^='javascript' i]"


def test_markup_stays_text_and_a_script_is_no_link(ingest, visit, cli, tmp_path):
    ingest(articles(BRIDGE + UNRELATED))
    # Ingest cleans these, so they are written behind its back: the pages must not rely on it.
    database = Database(f"sqlite:///{tmp_path}/own.db")
    with database.write() as connection:
        forged = {"source": MARKUP, "section": MARKUP, "body": MARKUP, "url": "javascript:alert(3)"}
        bridge = sa.update(stored).where(stored.c.title.in_(BRIDGE))
        connection.execute(bridge.values(title=stored.c.title + " " + MARKUP + " said " + stored.c.uid, **forged))
    database.close()
    cli("rebuild")

    explorer = visit("?q=bold").click(".topic h2 a")
    for place in (".topic h2", ".open .headline", ".open .byline", "#names .text"):
        expect(explorer(place).first).to_contain_text(MARKUP)
    band = explorer(".band").first.bounding_box()
    explorer.page.mouse.move(band["x"] + 30, band["y"] + 5)
    expect(explorer("#tip")).to_contain_text(MARKUP)
    assert not explorer(f"{FORGED}, .byline a").count()
    assert "bold" not in explorer("#plot").evaluate("plot => JSON.stringify([plot.data, plot.layout])")

    assert explorer.rename(f'"{MARKUP}').labels == [f'"{MARKUP}']
    for dialog in ("changes", "publish"):
        explorer(f"[data-dialog={dialog}]").click()
        expect(explorer("dialog")).to_contain_text(MARKUP)
        assert not explorer(FORGED).count()
        explorer.page.keyboard.press("Escape")

    topic = explorer.address["topic"]
    for address in (f"topics/{topic}", f"articles/a{topic[1:]}", "briefing", "?kmeans=1"):
        expect(explorer.go(address)("main")).to_contain_text(MARKUP)
        assert not explorer(FORGED).count()


def test_a_web_address_is_a_link(explorer, export):
    topic = export()["topics"][0]
    expect(explorer.choose(topic)(".open .byline a").first).to_have_attribute("href", topic["articles"][0]["url"])
