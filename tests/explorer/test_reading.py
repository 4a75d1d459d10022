"""Finding and reading the news."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.explorer.driving import labels, topic_about
from tests.news import BRIDGE, NURSES, UNRELATED, articles, everything, small_stories


def holding(day, wanted):
    return {topic["id"] for topic in day["topics"] if any(map(wanted, topic["articles"]))}


def test_another_day_keeps_the_cut(explorer, export):
    expect(explorer("#later")).to_be_disabled()
    explorer.fill("#count", 5).follow("#earlier")
    assert explorer.labels == labels(export("--day", "2025-03-04", "--topics", 5))
    with explorer.page.expect_navigation():
        explorer("#day").select_option("2025-03-03")
    assert explorer.settle().labels == labels(export("--day", "2025-03-03", "--topics", 5))
    expect(explorer("#earlier")).to_be_disabled()
    assert explorer.follow("#later").texts("h1") == ["Tuesday 4 March 2025"]


def test_it_opens_on_the_last_24_hours_when_they_hold_news(ingest, visit):
    def aged(titles, prefix, hours):
        return articles(titles, prefix, published_at=(datetime.now(UTC) - timedelta(hours=hours)).isoformat())

    ingest(aged(BRIDGE[:2], "a", 23) + aged(BRIDGE[2:], "b", 0.1) + aged(UNRELATED, "u", 2) + aged(NURSES, "n", 30))
    explorer = visit()
    assert explorer.texts("h1") == ["The last 24 hours"]
    assert "10 articles" in explorer("#summary").inner_text()
    assert len(explorer.labels) == 1 and explorer.labels[0] in BRIDGE

    explorer("#publish").click()
    expect(explorer("dialog")).to_contain_text("An edition belongs to a day")
    explorer.follow("dialog .buttons a >> nth=0")
    expect(explorer("dialog button.primary")).to_have_text("Publish")


@pytest.mark.parametrize(("query", "word"), [("MARIGOLD", "Marigold"), ("降息", "降息")])
def test_search_narrows_the_list_and_lights_the_tree(explorer, export, query, word):
    day = export()
    assert explorer.traces[-1]["y"] == []
    explorer.fill("#search", query)
    assert holding(day, lambda one: word in one["title"]) <= set(explorer.listed)
    assert 0 < len(explorer.listed) < 4
    assert word in explorer.texts(".topic mark")
    assert set(explorer.data(".band", "topic")) == set(explorer.listed)
    assert explorer.traces[-1]["y"]
    explorer.click(".topic h2 a >> nth=0").click("#zoom-to")
    assert any(word in headline for headline in explorer.texts("#names mark"))

    explorer.fill("#search", "zeppelin")
    assert explorer.texts("#list h2") == ["Nothing here matches"]
    explorer.click("#list a", has_text="Clear search")
    assert explorer.labels == labels(day) and explorer("#search").input_value() == ""


def test_filters_by_source_section_language_and_time(explorer, export):
    day = export()

    def check(wanted):
        assert set(explorer.listed) == holding(day, wanted) != set()
        assert explorer.texts(".narrowed b") == [f"{sum(map(wanted, everything(day)))} articles match"]

    for facet, value in (("source", "云浦晚报"), ("section", "sport"), ("language", "zh")):
        explorer("#filters summary").click()
        with explorer.page.expect_response("**/ui/view*"):
            explorer(f"[name={facet}]").select_option(value)
        explorer.settle().page.keyboard.press("Escape")
        check(lambda one: one[facet] == value)  # noqa: B023
        explorer.click(".narrowed .chip")
    explorer("#filters summary").click()
    explorer.fill("[name=since]", "09:00").fill("[name=until]", "11:00")
    check(lambda one: "09:00" <= one["published_at"][11:16] < "11:00")


def test_an_open_topic_folds_reprints_under_their_original(explorer, export):
    topic = topic_about(export(), "Marigold Dawn")
    originals = [one["title"] for one in topic["articles"] if not one["copy_of"]]
    reprints = [one["source"] for one in topic["articles"] if one["copy_of"]]
    explorer.choose(topic).click(".open .more")
    assert explorer.texts(".open .headline") == originals
    expect(explorer(".reprints li").first).to_be_hidden()
    explorer(".reprints summary").first.click()
    expect(explorer(".reprints li").first).to_contain_text(reprints[0])

    part = explorer.texts(".subtopics a")[-1]
    explorer.click(".subtopics a >> nth=-1")
    assert explorer.texts(".open h2") == [part]


def test_a_topics_page(explorer, export):
    topic = topic_about(export(), "Marigold Dawn")
    explorer.choose(topic).follow(".open a", has_text="Full coverage")
    assert explorer.texts("h1") == [topic["label"]]
    assert "(Fictional sample article.)" in explorer.texts(".prose p")
    outlets = zip(explorer.texts("#coverage [dir]"), map(int, explorer.texts("#coverage .number")), strict=True)
    assert dict(outlets) == Counter(one["source"] for one in topic["articles"])
    assert explorer.texts("#timeline time") == ["3 Mar", "4 Mar", "5 Mar"]
    assert explorer.texts("#timeline .number") == [str(day["size"]) for day in topic["days"]]
    assert set() < set(explorer.texts("#why [dir]")) <= set(topic["keywords"])
    assert set() < set(explorer.texts("#nearest .headline")) <= set(labels(export())) - {topic["label"]}

    first_day = explorer.texts("#timeline a")[0]
    explorer.follow("#timeline a >> nth=0")
    assert explorer.texts("h1") == [first_day] and explorer.texts(".prose p")
    explorer.follow(".back")
    assert explorer.texts("h1") == ["Monday 3 March 2025"] and explorer(".topic.open").count() == 1


def test_new_rising_and_not_covered(sample_url, visit, export):
    day, explorer = export(), visit(outlet="harbour post")
    explorer.click("#tab-new")
    assert explorer.labels == [topic["label"] for topic in day["topics"] if topic["status"] == "new"] != labels(day)

    explorer.click("#tab-rising")
    assert topic_about(day, "Okonde")["id"] in explorer.listed  # the evening's match
    assert topic_about(day, "Marigold Dawn")["id"] not in explorer.listed

    explorer.click("#tab-missed")
    big = {topic["id"] for topic in day["topics"] if topic["outlets"] >= 3}
    assert set(explorer.listed) == big - holding(day, lambda one: one["source"] == "Harbour Post") != set()

    expect(visit("?show=missed", outlet="Harbor Post")("#list .notice")).to_contain_text("no article from Harbor Post")


def test_the_trays_hold_all_the_noise_with_reasons(explorer, export):
    for kind in ("standalone", "filler"):
        explorer.click(f"#tab-{kind}")
        noise = [(one["title"], one["reason"]) for one in export()["noise"] if one["kind"] == kind]
        assert list(zip(explorer.texts(".tray .headline"), explorer.texts(".reason"), strict=True)) == noise != []

    explorer.click("#tab-topics")("#filters summary").click()
    explorer.click("#noise")
    assert explorer.listed.keys() == {topic["id"] for topic in export("--keep-noise")["topics"][:20]}
    assert explorer.texts("#tab-filler span") == ["0"]


def test_a_long_list_has_pages(ingest, visit, export):
    ingest(small_stories())
    explorer, every = visit("?height=0&noise=1"), labels(export("--height", 0, "--keep-noise"))
    assert explorer.labels + explorer.click("#page-on").labels == every[:40] and len(every) > 20


def test_the_briefing_follows_the_cut_and_prints_on_one_sheet(explorer, export):
    leading = labels(export("--topics", 14))[:10]
    explorer.fill("#count", 14).follow(".masthead a", has_text="Briefing")
    assert explorer.texts(".stories h2") == leading
    assert explorer.page.pdf(format="A4").count(b"/Type /Page\n") == 1

    explorer.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    explorer("#copy").click()
    expect(explorer("#copied")).to_have_text("Copied")
    assert f"10. {leading[9]} (" in explorer.page.evaluate("navigator.clipboard.readText()")
