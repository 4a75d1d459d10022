"""Moving the cut and the zoom, on the sample."""

import pytest
from playwright.sync_api import expect

from tests.explorer.driving import labels, members, topic_about
from topics.config import Config
from topics.store.database import Database
from topics.store.days import Days


def sizes(export):
    return {topic["id"]: topic["size"] for topic in export["topics"][:20]}


def test_it_opens_on_the_latest_day_at_the_suggested_cut(explorer, export):
    day = export()
    assert explorer.texts("h1") == ["Wednesday 5 March 2025"]
    assert explorer.labels == labels(day)
    assert float(explorer("#height").input_value()) == pytest.approx(day["cut"]["height"], abs=0.001)
    assert labels(day)[0] in explorer.texts("#names .text")
    assert len(explorer.traces) <= 10 < len(day["topics"])
    assert explorer.download() == day


def test_dragging_the_line_moves_the_fields_the_list_and_the_colours(explorer, export):
    before, traces, hues = explorer.listed, explorer.traces, explorer.hues
    line, plot = explorer("#cut").bounding_box(), explorer("#plot").bounding_box()
    mouse, y, x = explorer.page.mouse, plot["y"] + 200, plot["x"] + plot["width"] * 0.2
    mouse.move(line["x"] + line["width"] / 2, y)
    mouse.down()
    explorer.then_view(lambda: mouse.move(x, y, steps=4))
    assert len(explorer.listed) < len(before)  # while it is still held
    mouse.up()

    height = explorer.address["height"]
    assert explorer("#height").input_value() == height
    assert explorer.listed == sizes(export("--height", height))
    assert explorer("#count").input_value() == str(len(explorer.listed))
    assert explorer("#cut").bounding_box()["x"] + line["width"] / 2 == pytest.approx(x, abs=1)
    assert explorer.traces == traces and len(explorer.hues) < len(hues)
    assert explorer.download() == export("--height", height)

    explorer.then_view(explorer.page.go_back)  # the whole drag is one step
    assert explorer.listed == before


def test_the_two_fields_and_the_line_keep_in_step(explorer, export):
    explorer.fill("#count", 6)
    six = export("--topics", 6)
    assert explorer.labels == labels(six) and len(explorer.labels) == 6
    for shown in (explorer("#height").input_value(), explorer("#cut").get_attribute("aria-valuenow")):
        assert float(shown) == pytest.approx(six["cut"]["height"], abs=0.001)

    broad_x = explorer("#cut").bounding_box()["x"]
    explorer.fill("#height", 0.4)
    assert explorer("#count").input_value() == str(len(export("--height", 0.4)["topics"]))
    assert explorer("#cut").bounding_box()["x"] > broad_x
    assert "topics" not in explorer.address


def test_picture_list_and_export_agree_exactly_on_a_merge_height(explorer, export, sample_url):
    height = export("--topics", 6)["cut"]["height"]
    database = Database(sample_url)
    assert height in Days(database, Config()).open("2025-03-05").build.gaps.tolist()
    database.close()

    counts = []
    for cut in (height, height - 1e-6):
        exported = export("--height", repr(cut))
        explorer.go(f"?height={cut!r}")
        assert explorer.listed == sizes(exported)
        assert set(explorer.data(".band", "topic")) == set(sizes(exported))
        assert len(explorer.hues) == len(exported["topics"])
        assert explorer.download() == exported
        counts.append(len(exported["topics"]))
    assert counts[0] == 6 and members(exported) != members(export("--height", repr(height)))


def test_the_list_and_the_tree_light_each_other(explorer, export):
    first, second, third = export()["topics"][:3]
    explorer.choose(first)
    assert set(explorer.data(".band.selected", "topic")) == {first["id"]}
    assert explorer.texts(".open .subtopics a")

    explorer.click(f"#name-{second['id']}")
    assert explorer.data(".topic.open", "topic") == [second["id"]]

    band = explorer(f".band[data-topic={third['id']}]").first.bounding_box()
    point = band["x"] + 40, band["y"] + band["height"] / 2
    explorer.page.mouse.move(*point)
    expect(explorer(".topic.lit")).to_have_attribute("data-topic", third["id"])
    explorer.then_view(lambda: explorer.page.mouse.click(*point))
    assert explorer.data(".topic.open", "topic") == [third["id"]]


def test_zoom_goes_down_to_single_headlines_and_back(explorer, export):
    topic, whole_day = topic_about(export(), "Marigold Dawn"), explorer.texts("#names .text")
    explorer.choose(topic).click("#zoom-to")
    originals = {f"name-{one['uid']}" for one in topic["articles"] if not one["copy_of"]}
    assert {name.get_attribute("id") for name in explorer(".name.single").all()} == originals
    explorer.click("#whole-day")
    assert explorer.texts("#names .text") == whole_day

    plot, mouse = explorer("#plot").bounding_box(), explorer.page.mouse
    mouse.move(plot["x"] + 10, plot["y"] + 100)
    mouse.down()
    mouse.move(plot["x"] + 10, plot["y"] + 200)
    explorer.then_view(mouse.up)
    brushed = explorer(".name.single").count()
    assert brushed >= 4
    explorer.click("#zoom-in")
    assert explorer(".name.single").count() < brushed
    explorer.then_view(explorer.page.go_back).then_view(explorer.page.go_back)
    assert explorer.texts("#names .text") == whole_day

    mouse.dblclick(plot["x"] + 10, plot["y"] + 300)
    expect(explorer("#whole-day")).to_be_visible()


def test_one_branch_is_cut_finer_or_broader_and_the_rest_stay(explorer, export):
    topic, before = topic_about(export(), "Marigold Dawn"), members(export())
    others = [uids for name, uids in before.items() if name != topic["id"]]

    explorer.choose(topic).click("#finer")
    finer = members(explorer.download())
    parts = [uids for uids in finer.values() if uids not in others]
    assert len(parts) > 1 and all(part < before[topic["id"]] for part in parts)
    assert len(finer) == len(others) + len(parts) == int(explorer("#count").input_value())
    expect(explorer(".own-cut")).to_have_count(1)

    explorer.click("#one-cut")
    assert set(explorer.listed) == set(before)

    explorer.click("#coarser")
    broader = members(explorer.download())
    [joined] = [uids for uids in broader.values() if uids not in others]
    assert joined > before[topic["id"]] and len(broader) < len(before)


def test_the_ready_made_cuts_run_from_themes_to_desks(explorer):
    stories = len(explorer.listed)
    explorer.click("#grains a", has_text="Themes")
    assert 1 < len(explorer.listed) < stories
    explorer.click("#grains a", has_text="Desks").fill("#count", 4)
    assert explorer.texts(".desk h2") == explorer.labels and len(explorer.labels) == 4
    explorer.click("#grains a", has_text="Stories")
    assert len(explorer.listed) == stories
    expect(explorer("#plot")).to_be_visible()


def test_a_link_shows_a_colleague_the_same_view(explorer, visit):
    explorer.fill("#count", 12).fill("#search", "bank").click(".topic h2 a >> nth=0").click("#zoom-to")
    assert {"day", "topics", "q", "topic", "zoom"} <= set(explorer.address)
    colleague = visit(explorer.page.url)
    assert colleague("#search").input_value() == "bank" and colleague("#count").input_value() == "12"
    assert colleague.listed == explorer.listed
    assert colleague.data(".topic.open", "topic") == [explorer.address["topic"]]
    assert colleague.texts("#names .text") == explorer.texts("#names .text")


def test_the_keyboard_does_it_all(explorer, export):
    day, keyboard = export(), explorer.page.keyboard
    for key, rank in (("j", 0), ("j", 1), ("k", 0)):
        explorer.press(key)
        assert explorer.data(".topic.open", "topic") == [day["topics"][rank]["id"]]
    expect(explorer(".topic.open h2 a")).to_be_focused()
    assert not explorer.press("Escape")(".topic.open").count()
    assert "zoom" in explorer.press("+").address
    assert "zoom" not in explorer.press("0").address
    assert float(explorer.press("ArrowLeft").address["height"]) > day["cut"]["height"]

    explorer("#cut").focus()
    assert len(explorer.press("End").listed) == 1

    keyboard.press("?")
    expect(explorer("dialog")).to_contain_text("How to use the tree")
    keyboard.press("Escape")
    keyboard.press("/")
    assert explorer.press("j").address["q"] == "j"  # typed, and not taken as a shortcut

    explorer("#search").blur()
    keyboard.press("[")
    expect(explorer("h1")).to_have_text("Tuesday 4 March 2025")
