"""Editors' changes, as the page and the export show them."""

import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.explorer.driving import labels, members, topic_about
from tests.news import BRIDGE, NURSES, articles, everything, kinds, small_stories, topic_of
from topics import reasons


def uids(topic):
    return {article["uid"] for article in topic["articles"]}


def texts_of_their_own(topic):
    copied = {article["copy_of"] for article in topic["articles"]}
    return [article for article in topic["articles"][:8] if not article["copy_of"] and article["uid"] not in copied]


def test_rename_and_back_to_the_automatic_label(explorer, export):
    topic = export()["topics"][1]
    explorer.choose(topic).rename("Floods 洪水")
    assert explorer.labels[1] == labels(export())[1] == "Floods 洪水"
    assert explorer.texts(".name.selected .text") == ["Floods 洪水"]
    assert explorer.rename("").labels[1] == topic["label"]


def test_pin_and_unpin(explorer, export):
    before = export()
    topic = before["topics"][7]
    explorer.choose(topic).click("#pin")
    assert explorer.labels[0] == topic["label"] and explorer.texts(".badge.pinned") == ["Pinned"]
    assert export()["topics"][0] == topic | {"pinned": True}
    assert explorer.click("#pin").labels == labels(before)


def test_merge_with_a_topic_found_by_search(explorer, export):
    before = export()
    one, other = topic_about(before, "Marigold Dawn"), topic_about(before, "pliosaur")
    explorer.choose(one)("#merge").click()
    explorer("#find").fill("pliosaur")
    expect(explorer("#targets .kicker")).to_have_text("Topics")
    explorer.click(f"[data-to={other['id']}]")
    assert uids(one) | uids(other) in members(export()).values()
    assert explorer.data(".topic.open", "size") == [str(one["size"] + other["size"])]
    assert len(explorer.listed) == len(before["topics"]) - 1
    explorer.click("#undo")
    assert export() == before


def test_split_articles_off_and_move_one(explorer, export):
    topic = topic_about(export(), "Marigold Dawn")
    one, other, third = texts_of_their_own(topic)[:3]
    explorer.choose(topic).tick(one, other)
    explorer.click("#ticked button", has_text="Split off")
    pair = {one["uid"], other["uid"]}
    assert pair in members(export()).values() and uids(topic) - pair in members(export()).values()
    expect(explorer("#ticked")).to_be_hidden()

    explorer.go(f"?topic={topic_of(export(), third['id'])['id']}&whole=1").tick(third)
    explorer("#ticked button", has_text="Move to").click()
    target = explorer(".target").first.get_attribute("data-to")
    had = members(export())[target]
    explorer.click(".target >> nth=0")
    assert had | {third["uid"]} in members(export()).values()


def test_hide_then_undo_and_redo_from_the_log(explorer, export):
    before = export()
    topic = before["topics"][0]
    explorer.choose(topic).click(".editing button", has_text="Hide")
    assert topic["id"] not in explorer.listed and topic["id"] not in explorer.data("#names a", "topic")
    assert len(everything(export())) == len(everything(before)) - topic["size"]

    explorer("[data-dialog=changes]").click()
    expect(explorer(".changes .what")).to_have_text(f"Hidden {topic['label']}")
    explorer.click(".changes button", has_text="Undo")
    assert export() == before and explorer.labels == labels(before)
    expect(explorer(".changes .undone")).to_contain_text("undone by editor")
    explorer.click(".changes button", has_text="Redo")
    assert not uids(topic) & {article["uid"] for article in everything(export())}


def test_mark_as_filler_and_rescue(explorer, export):
    topic = topic_about(export(), "pliosaur")
    explorer.choose(topic).click(".editing button", has_text="Mark as filler").click("#tab-filler")
    assert explorer.texts(".reason").count(reasons.MARKED) == topic["size"]
    assert {kinds(export())[article["id"]] for article in topic["articles"]} == {"filler"}

    tides = next(article for article in export()["noise"] if "Tide times" in article["title"])
    assert tides["kind"] == "filler"
    explorer.tick(tides)
    explorer.click("#ticked button", has_text="Rescue")
    assert tides["title"] not in explorer.texts(".tray .headline")
    assert kinds(export()).get(tides["id"]) != "filler"


def test_standalone_articles_can_be_made_a_topic(explorer, export):
    pair = [article for article in export()["noise"] if article["kind"] == "standalone"][:2]
    explorer.click("#tab-standalone").tick(*pair)
    explorer.click("#ticked button", has_text="Make a topic")
    assert {article["uid"] for article in pair} in members(export()).values()


def test_changes_survive_a_rerun_and_another_cut(ingest, visit, export, cli):
    ingest(small_stories() + articles(BRIDGE[:4], "B"))
    bridge, hidden, one, other = (topic_of(export(), name) for name in ("B0", "c0", "f0", "i0"))
    explorer = visit().choose(bridge).rename("Bridge").click("#pin")
    explorer.choose(hidden).click(".editing button", has_text="Hide")
    explorer.choose(one)("#merge").click()
    explorer("#find").fill(other["label"].split()[0])
    expect(explorer("#targets .kicker")).to_have_text("Topics")
    explorer.click(f"[data-to={other['id']}]")

    ingest(articles(BRIDGE[4:] + NURSES, "late"))
    cli("rebuild")
    for address, options in (("", ()), ("?height=0.4", ("--height", 0.4)), ("?topics=17", ("--topics", 17))):
        day = export(*options)
        assert explorer.go(address).labels == labels(day) and labels(day)[0] == "Bridge"
        assert topic_of(day, "f0") == topic_of(day, "i0")
        assert "c0" not in [article["id"] for article in everything(day)]
    assert topic_of(export(), "late0")["label"] == "Bridge"


def test_a_filler_mark_improves_a_later_day(ingest, visit, export):
    def day(number):
        columns = [f"Brannock dredging diary {100 + number}", f"Letters from Quarn {200 + number}"]
        return articles(BRIDGE + columns, f"{number}-", f"2025-03-0{number}")

    ingest(day(3))
    explorer = visit("?show=standalone")
    explorer.tick(next(article for article in export()["noise"] if "Brannock" in article["title"]))
    explorer.click("#ticked button", has_text="Mark as filler")

    ingest(day(4))
    explorer.go("?show=filler")
    assert explorer.texts(".tray .headline") == ["Brannock dredging diary 104"]
    assert explorer.texts(".reason") == [reasons.LIKE_MARKED]


def test_two_editors_keep_each_others_changes_and_the_log_says_who_and_when(sample_url, visit, export, add_user):
    add_user("ann", "--role", "editor")
    add_user("bo", "--role", "editor")
    first, second = export()["topics"][:2]
    ann, bo = visit().sign_in("ann").choose(first), visit(stranger=True).sign_in("bo").choose(second)
    ann.rename("By Ann")
    bo.rename("By Bo")  # from a page that has not seen Ann's change
    assert bo.labels[:2] == labels(export())[:2] == ["By Ann", "By Bo"]

    ann("[data-dialog=changes]").click()
    expect(ann(".changes .what")).to_have_text(["Renamed By Bo", "Renamed By Ann"])
    expect(ann(".changes .byline")).to_have_text([re.compile(rf"· {who} · \d+ \w+ \d\d:\d\d") for who in ("bo", "ann")])


def test_a_topic_that_a_colleague_has_just_changed_is_not_hidden_unseen(explorer, visit, export):
    topic = export()["topics"][0]
    colleague = visit().choose(topic)
    explorer.go("").choose(topic)
    colleague("#merge").click()
    colleague.click(".target >> nth=0")
    merged = export()

    explorer.click(".editing button", has_text="Hide")
    expect(explorer("#toast")).to_contain_text("This topic has just changed.")
    assert export() == merged and explorer.labels == labels(merged)
    explorer.forgive("409")


def test_merges_made_at_the_same_moment_all_hold(sample_url, make_app, export):
    app, topics = make_app(), export()["topics"][:9]

    def merge(topic):
        client = app.test_client()
        token = re.search(r'data-csrf="([^"]+)', client.get("/").text)[1]
        change = {"action": "merge", "topic": topic["id"], "to": topics[0]["id"]}
        return client.post("/ui/edits", json=change, headers={"X-CSRFToken": token}).status_code

    with ThreadPoolExecutor(8) as editors:
        assert list(editors.map(merge, topics[1:])) == [200] * 8
    assert uids(export()["topics"][0]) == set().union(*map(uids, topics))


def test_publish_fixes_the_edition_and_the_page_tells_of_newer_articles(ingest, visit, export):
    ingest(small_stories())
    explorer = visit().fill("#count", 12).click(".topic h2 a >> nth=0").rename("The lead").publish()
    expect(explorer("#edition")).to_contain_text("This is the edition.")
    edition = export()
    assert edition["cut"]["kind"] == "published"
    assert labels(edition) == explorer.labels and len(explorer.labels) == 12 and explorer.labels[0] == "The lead"

    explorer.rename("Second thoughts")
    ingest(articles(NURSES, "late"))
    expect(explorer.go("")("#edition")).to_contain_text("3 newer articles have arrived since.")
    expect(explorer("#edition")).to_contain_text("1 change has been made since.")
    assert export() == edition

    explorer.click("#edition a").click(".topic h2 a >> nth=0")
    assert explorer.labels == labels(edition) and not explorer("#rename").count()
    expect(explorer("#publish")).to_be_disabled()

    explorer.click("#edition a").publish()
    assert "late0" in [article["id"] for article in everything(export())]


def test_publish_refuses_articles_that_the_editor_has_not_seen(ingest, visit, export):
    ingest(small_stories())
    explorer = visit()
    explorer("#publish").click()
    expect(explorer("dialog .leading li")).to_have_text(explorer.labels[:5])
    ingest(articles(NURSES, "late"))
    explorer.click("dialog button.primary")
    expect(explorer("#dialog-error")).to_contain_text("Newer articles have just arrived.")
    assert export()["cut"]["kind"] == "suggested"
    explorer.forgive("409")
